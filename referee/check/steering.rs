//! An opponent that plays not to win but to make a wrong rule show.

use std::sync::{Arc, atomic::AtomicBool};

use anyhow::{Context, Result};
use kalah::Side;

use super::situations::{Coverage, Situation, Situations};
use crate::{
    game::belief::{Board, Rules},
    session::{Answer, Move, Options, Ply, Session, Turn},
};

const PLAY_OUTS: usize = 32;
/// More would pull a game too many ways.
const MOST_SUSPECTS: usize = 4;

/// What a game is to bring about.
#[derive(Clone, Default)]
pub(super) struct Aim {
    /// For a move by each side.
    pub wanted: [Situations; 2],
    /// Rules that the player may have, which the game should part from.
    pub suspects: Vec<Rules>,
    /// One of them is true, so a forfeit that they all lead to shows nothing.
    pub tells_apart: bool,
    /// The moves of an earlier game, to make again while the player does.
    pub script: Vec<usize>,
}

impl Aim {
    /// Successive rounds go after different suspects.
    pub(super) fn against(suspects: &[Rules], round: usize, wanted: [Situations; 2]) -> Aim {
        let rotated = suspects.iter().copied().cycle().skip(round * MOST_SUSPECTS);
        let suspects = Vec::from_iter(rotated.take(suspects.len().min(MOST_SUSPECTS)));
        let exposing =
            |wanted| suspects.iter().fold(wanted, |all, &rules| all | Situations::that_expose(rules));
        Aim { wanted: wanted.map(exposing), suspects, ..Aim::default() }
    }
}

pub(super) struct Steering {
    rules: Rules,
    progress: Progress,
    /// What is left of the aim's script, last move first.
    script: Vec<usize>,
    /// In how many moves of eight the player is taken to be greedy. It varies, so that games do.
    greed: u8,
    random: fastrand::Rng,
}

/// How far a game has come towards its aim.
#[derive(Clone)]
struct Progress {
    wanted: [Situations; 2],
    /// Each suspect's board, until it is so far off that the player must stumble.
    suspects: Vec<(Rules, Board)>,
    tells_apart: bool,
    moves: usize,
    /// The number of the move that brought each gain.
    gains: Vec<usize>,
    endings: usize,
}

impl Steering {
    pub(super) fn session(aim: &Aim, options: &Options) -> Result<Box<dyn Session>> {
        let start = Board::from(&options.start()?);
        let suspects = aim.suspects.iter().map(|&rules| (rules, start)).collect();
        let mut random = fastrand::Rng::with_seed(options.seed);
        Ok(Box::new(Steering {
            rules: Rules::sound(options.capture),
            progress: Progress {
                wanted: aim.wanted,
                suspects,
                tells_apart: aim.tells_apart,
                moves: 0,
                gains: Vec::new(),
                endings: 0,
            },
            script: aim.script.iter().rev().copied().collect(),
            greed: random.u8(5..8),
            random,
        }))
    }

    /// The worth of a game that goes on from `first`. A gain is worth the moves that follow it, up to enough.
    fn play_out(&mut self, mut board: Board, first: usize) -> usize {
        let (player, mut progress, mut next) = (board.mover.other(), self.progress.clone(), Some(first));
        while let Some(bowl) = next {
            progress.play(&mut board, bowl, self.rules, player);
            next =
                if board.mover == player { self.guess(&board) } else { self.quick_move(&board, &progress) };
        }
        let enough = Coverage::moves_to_show(&board);
        progress.gains.iter().map(|at| (progress.moves - at).min(enough)).sum::<usize>()
            + progress.endings * enough
    }

    /// The player is mostly taken to be greedy, with an extra turn worth a stone and a half.
    fn guess(&mut self, board: &Board) -> Option<usize> {
        if self.random.u8(..8) >= self.greed {
            return self.any(board.moves());
        }
        board.moves().max_by_key(|&bowl| {
            let mut after = *board;
            after.play(bowl, self.rules);
            2 * usize::from(after.counts()[board.bowls_of(board.mover).end])
                + 3 * usize::from(after.mover == board.mover)
        })
    }

    /// Any move that is wanted at once. While a lap is wanted, the bowl nearest the kalah is fed to grow into
    /// one, since it fills fastest and is the hardest to capture.
    fn quick_move(&mut self, board: &Board, progress: &Progress) -> Option<usize> {
        let wanted = progress.wanted[board.mover.index()];
        let is_wanted = |&bowl: &usize| {
            !(Situations::play(&mut { *board }, bowl, self.rules, board.mover.other()) & wanted).is_empty()
        };
        if let Some(bowl) = board.moves().find(is_wanted) {
            return Some(bowl);
        }
        if (wanted & Situations::LAPS).is_empty() {
            return self.any(board.moves());
        }
        let (bowls, count) = (board.bowls_of(board.mover), |bowl: usize| usize::from(board.counts()[bowl]));
        let most = board.bowls * if wanted.has(Situation::CaptureAfterLap) { 2 } else { 3 };
        let hoard = bowls.clone().rfind(|&bowl| count(bowl) <= most).unwrap_or(bowls.end);
        let others = || board.moves().filter(|&bowl| bowl != hoard);
        let is_fed = self.random.u8(..4) > 0;
        let feeding = others().filter(|&bowl| is_fed && bowl < hoard && bowl + count(bowl) >= hoard);
        let extra_turn = others().rfind(|&bowl| bowl + count(bowl) == bowls.end);
        extra_turn.or_else(|| self.any(feeding)).or_else(|| self.any(others())).or(board.moves().next())
    }

    fn any(&mut self, moves: impl Iterator<Item = usize>) -> Option<usize> {
        moves.min_by_key(|_| self.random.u32(..))
    }
}

impl Progress {
    fn play(&mut self, board: &mut Board, bowl: usize, rules: Rules, player: Side) {
        let wanted = &mut self.wanted[board.mover.index()];
        let gained = Situations::play(board, bowl, rules, player) & *wanted;
        *wanted = *wanted - gained;
        let stumbled = self
            .suspects
            .extract_if(.., |(rules, believed)| {
                if !believed.is_legal(bowl) {
                    return true;
                }
                believed.play(bowl, *rules);
                (believed.mover, believed.is_over) != (board.mover, board.is_over)
            })
            .count();
        let stumbled =
            if self.tells_apart && stumbled > 1 && self.suspects.is_empty() { 0 } else { stumbled };
        self.moves += 1;
        self.gains.extend(std::iter::repeat_n(self.moves, stumbled + (gained - Situations::ENDINGS).count()));
        self.endings += (gained & Situations::ENDINGS).count();
    }
}

impl Session for Steering {
    fn poll_move(&mut self, turn: &Turn, _: &Arc<AtomicBool>) -> Result<Answer> {
        let board = Board::from(&turn.position);
        let scripted = self.script.last().copied().filter(|&bowl| board.is_legal(bowl));
        let best = || {
            board
                .moves()
                .max_by_key(|&bowl| (0..PLAY_OUTS).map(|_| self.play_out(board, bowl)).sum::<usize>())
        };
        Ok(Answer::Move(Move::Sow(scripted.or_else(best).context("the game is over")?)))
    }

    fn observe(&mut self, ply: &Ply, is_own: bool) {
        let Move::Sow(bowl) = ply.played else { return };
        if self.script.pop() != Some(bowl) {
            self.script.clear();
        }
        let mover = ply.before.mover();
        self.progress.play(
            &mut Board::from(&ply.before),
            bowl,
            self.rules,
            if is_own { mover.other() } else { mover },
        );
    }
}
