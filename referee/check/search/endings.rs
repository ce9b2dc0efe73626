//! An opponent that leads a player to level endings, where a move can be proven wrong.
//!
//! Many programs know only the usual start, so a position is reached by playing the way there again. The games so
//! far are a graph, and each new one heads for the most promising position in which the player has yet to move.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, atomic::AtomicBool},
};

use anyhow::{Context, Result};
use kalah::Side;

use super::{
    bug::Bug,
    model::{Ending, Horizon, Model, Style},
};
use crate::{
    game::belief::{Board, Rules},
    session::{Answer, Move, Ply, Session, Turn},
};

// A position's promise is in quarters of a stone. It loses one for each by which the game is not level.

/// An ending with about so many stones in play is the likeliest to hold a proof.
const BEST_STONES: i32 = 14;
const PROOF: i32 = 40;
/// For each of the `TRAPS` that would make the player go wrong.
const TRAP: i32 = 40;
const DECIDED: i32 = -100;
const NOISE: i32 = 6;
/// A way loses a point at each position that it has passed through so many times.
const VISITS_TO_TIRE: i32 = 32;
/// Bugs that seldom cost a game by chance.
const TRAPS: [Bug; 3] = [Bug::NoSweep, Bug::LateEnd, Bug::WindowFlippedOnExtraTurn];

/// Its clones share what it has learnt.
#[derive(Clone)]
pub(super) struct Endings(Arc<Mutex<Graph>>);

struct Graph {
    proof: Model,
    /// Where each of the player's moves led, as often as it made it.
    answers: HashMap<Board, Vec<Board>>,
    /// Of positions with the player to move.
    promises: HashMap<Board, i32>,
    /// What the player on a side can be led to from a position. It is worked out anew for each game.
    prospects: HashMap<(Board, Side), i32>,
    random: fastrand::Rng,
}

impl Endings {
    /// It looks for positions in which `proof` rules a move out.
    pub(super) fn new(proof: Model, seed: u64) -> Endings {
        let (answers, promises, prospects) = Default::default();
        let random = fastrand::Rng::with_seed(seed);
        Endings(Arc::new(Mutex::new(Graph { proof, answers, promises, prospects, random })))
    }

    /// Begins a game, and gives the side on which the player has the better prospect.
    pub(super) fn begin(&self, start: &Board) -> Side {
        let mut graph = self.graph();
        graph.prospects.clear();
        if graph.prospect(start, Side::Min) > graph.prospect(start, Side::Max) {
            Side::Min
        } else {
            Side::Max
        }
    }

    fn graph(&self) -> MutexGuard<'_, Graph> {
        self.0.lock().expect("one game at a time uses it")
    }
}

impl Graph {
    /// The opponent's best move, after its prospect.
    fn best_move(&mut self, board: &Board) -> Option<(i32, usize)> {
        let with_prospect = |bowl| {
            let mut after = *board;
            after.play(bowl, Rules::sound(self.proof.capture));
            (self.prospect(&after, board.mover.other()), bowl)
        };
        board.moves().map(with_prospect).max()
    }

    fn prospect(&mut self, board: &Board, player: Side) -> i32 {
        if board.is_over || board.is_decided() && self.proof.ending != Ending::Margin {
            return DECIDED;
        }
        if let Some(&known) = self.prospects.get(&(*board, player)) {
            return known;
        }
        let prospect = if board.mover != player {
            self.best_move(board).map_or(DECIDED, |(prospect, _)| prospect)
        } else if let Some(answers) = self.answers.get(board).cloned() {
            let visits = answers.len() as i32;
            answers.iter().map(|after| self.prospect(after, player)).sum::<i32>() / visits
                - visits / VISITS_TO_TIRE
        } else {
            let (proof, random) = (&self.proof, &mut self.random);
            *self.promises.entry(*board).or_insert_with(|| promise(proof, board) + random.i32(0..=NOISE))
        };
        self.prospects.insert((*board, player), prospect);
        prospect
    }
}

fn promise(proof: &Model, board: &Board) -> i32 {
    let stones = board.in_play();
    // Stones in the bowls weigh more as the sweep draws near.
    let (depth, weight) = if stones < BEST_STONES { (5, 2) } else { (3, 1) };
    let lead = match proof.ending {
        // Stones can be lost whoever wins.
        Ending::Margin => 0,
        _ => Model::new(depth, proof.capture, Horizon::Lead(weight), Ending::Margin).least(board),
    };
    let promise = (-lead.abs() - (stones - BEST_STONES).abs() / 2).max(DECIDED + 1);

    let filled = |side| board.counts()[board.bowls_of(side)].iter().filter(|&&count| count > 0).count();
    let may_end = filled(Side::Min).min(filled(Side::Max)) <= usize::from(proof.depth / 2).max(1);
    let Some(right) = may_end.then(|| proof.right_moves(board)).flatten() else { return promise };
    let plain = Model { horizon: Horizon::Lead(0), ending: Ending::Margin, ..*proof };
    let is_trap = |&&bug: &&Bug| {
        plain.with_bug(bug, Style::default()).choices(board).iter().all(|bowl| !right.contains(bowl))
    };
    promise + PROOF + TRAP * TRAPS.iter().filter(is_trap).count() as i32
}

impl Session for Endings {
    fn poll_move(&mut self, turn: &Turn, _: &Arc<AtomicBool>) -> Result<Answer> {
        let (_, bowl) = self.graph().best_move(&Board::from(&turn.position)).context("the game is over")?;
        Ok(Answer::Move(Move::Sow(bowl)))
    }

    fn observe(&mut self, ply: &Ply, is_own: bool) {
        if !is_own && ply.played != Move::Swap {
            self.graph().answers.entry(Board::from(&ply.before)).or_default().push(Board::from(&ply.after));
        }
    }
}
