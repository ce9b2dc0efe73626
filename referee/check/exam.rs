//! The games of a check: first those that find the player's capture rule, then those that try it out.

use std::{cmp::Reverse, iter::successors, sync::Arc};

use anyhow::Result;
use kalah::{Capture, Opponent, Position, Side};

use super::{situations::Situations, steering::Steering};
use crate::{
    game::{
        self, Options,
        record::{Reason, Record},
    },
    process::Ending,
    seat::{Contender, Entrant, Exit, Kind, Participant, Ply, SeatKind, Seating},
};

const MOST_RULE_GAMES: usize = 6;
/// Fewer could have been written ahead, or be legal by luck.
const MOVES_TO_REFUTE: usize = 3;
const MOST_STEERED_GAMES: usize = 8;

pub(crate) struct Game {
    pub side: Side,
    pub record: Record,
    /// How the player ended, if by itself.
    pub ending: Option<Ending>,
    pub unread_output: Option<String>,
    met: Situations,
}

impl Game {
    pub(crate) fn forfeit(&self) -> Option<Reason> {
        self.record.verdict.as_ref().map(|verdict| verdict.reason).filter(|&reason| reason != Reason::Score)
    }

    /// The positions of this game under the other rule, as far as its moves are possible there.
    fn under_other_rule(&self) -> Vec<Position> {
        let (mut moves, rule) = (self.record.moves.iter(), self.record.capture.other());
        successors(Some(self.record.start), |position| position.play(*moves.next()?, rule).ok()).collect()
    }

    /// Whether the player went on well past a move that the other rule makes impossible.
    fn refutes_other_rule(&self) -> bool {
        let impossible_on = &self.record.moves[self.under_other_rule().len() - 1..];
        let own = self.record.start.bowls_of(self.side);
        impossible_on.iter().filter(|bowl| own.contains(bowl)).count() >= MOVES_TO_REFUTE
    }
}

pub(crate) struct Exam {
    /// What `games` were played under.
    pub options: Options,
    pub rule_is_named: bool,
    /// The rules that it plays by when it is not told one.
    pub rules: Vec<Capture>,
    /// The games that count; only the last can be a forfeit.
    pub games: Vec<Game>,
}

impl Exam {
    pub(crate) fn met(&self) -> Situations {
        met_in(&self.games)
    }
}

fn met_in(games: &[Game]) -> Situations {
    games
        .iter()
        .filter(|game| game.forfeit().is_none())
        .fold(Situations::default(), |met, game| met.with(game.met))
}

pub(crate) fn examine(player: &Entrant, options: &Options, rule_is_named: bool) -> Result<Exam> {
    let mut table = Table {
        player,
        options: Options { capture_is_untold: true, ..options.clone() },
        played: 0,
        seeks_rule: true,
    };
    let mut trials: Vec<Trial> = Vec::new();
    for rule in [options.capture, options.capture.other()] {
        if !trials.iter().any(Trial::failed_under_both_rules) {
            trials.push(table.try_rule(rule)?);
        }
    }
    // Clean games under one rule show it too, if the player failed under the other.
    let one_failed = trials.iter().any(|trial| !trial.is_clean());
    let is_shown = |trial: &&Trial| trial.shows_rule() || (trial.is_clean() && one_failed);
    let rules = trials.iter().filter(is_shown).map(|trial| trial.rule).collect();
    trials.truncate(if rule_is_named { 1 } else { 2 });
    let chosen = trials.into_iter().min_by_key(|trial| Reverse(trial.promise())).expect("one rule was tried");

    (table.options.capture, table.options.capture_is_untold) = (chosen.rule, false);
    // A forfeit counts only if it comes again once the player is told the rule.
    let mut games = if chosen.is_clean() { chosen.games } else { table.try_rule(chosen.rule)?.games };
    table.seeks_rule = false;
    let builtin = [Opponent::Random, Opponent::Perfect].into_iter().flat_map(|opponent| [Some(opponent); 2]);
    for (opponent, side) in builtin.chain([None; MOST_STEERED_GAMES]).zip(Side::BOTH.into_iter().cycle()) {
        let is_complete = opponent.is_none() && met_in(&games).missing().is_empty();
        if is_complete || games.last().is_some_and(|game| game.forfeit().is_some()) {
            break;
        }
        games.push(table.play(side, opponent, &games)?);
    }
    Ok(Exam { options: table.options, rule_is_named, rules, games })
}

/// Games under one capture rule, up to the first forfeit.
struct Trial {
    rule: Capture,
    games: Vec<Game>,
}

impl Trial {
    fn is_clean(&self) -> bool {
        self.games.iter().all(|game| game.forfeit().is_none())
    }

    /// Whether the player finished two games that no player of the other rule could have followed.
    fn shows_rule(&self) -> bool {
        self.is_clean() && self.games.iter().filter(|game| game.refutes_other_rule()).count() >= 2
    }

    /// Whether it forfeited before the rules had parted, and so would under the other rule too.
    fn failed_under_both_rules(&self) -> bool {
        self.games.iter().any(|game| {
            game.forfeit().is_some() && game.record.replay().ok() == Some(game.under_other_rule())
        })
    }

    /// Greater for the rule that the player more likely follows.
    fn promise(&self) -> (bool, bool, usize) {
        let survived =
            self.games.iter().filter(|_| !self.is_clean()).map(|game| game.record.moves.len()).sum();
        (self.shows_rule(), self.is_clean(), survived)
    }
}

struct Table<'a> {
    player: &'a Entrant,
    options: Options,
    played: u64,
    seeks_rule: bool,
}

impl Table<'_> {
    fn try_rule(&mut self, rule: Capture) -> Result<Trial> {
        self.options.capture = rule;
        let mut trial = Trial { rule, games: Vec::new() };
        for side in Side::BOTH.into_iter().cycle().take(MOST_RULE_GAMES) {
            if trial.is_clean() && !trial.shows_rule() {
                trial.games.push(self.play(side, None, &trial.games)?);
            }
        }
        Ok(trial)
    }

    /// One game against a built-in opponent, or else against steering towards what the `earlier` games missed.
    fn play(&mut self, side: Side, opponent: Option<Opponent>, earlier: &[Game]) -> Result<Game> {
        self.played += 1;
        let (seed, met) = (self.options.seed.wrapping_add(earlier.len() as u64), met_in(earlier));
        let logs = self.options.logs.as_ref().map(|logs| logs.join(format!("game-{}", self.played)));
        let options = Options { seed, logs, ..self.options.clone() };
        let (capture, seeks_rule, start) = (options.capture, self.seeks_rule, options.start()?);
        let steering = move |_: &Seating| {
            let random = fastrand::Rng::with_seed(seed);
            Steering { capture, side, met, seeks_rule, under_other_rule: Some(start), random }
        };
        let opponent = match opponent {
            Some(opponent) => {
                Contender::new(&Entrant { name: opponent.to_string(), kind: Kind::Builtin(opponent) })
            }
            None => {
                Contender::custom(Participant::new("the check's own opponent", SeatKind::Builtin), steering)
            }
        };
        let player = Contender::new(self.player);
        let contenders = if side == Side::Min { [player, opponent] } else { [opponent, player] };
        let mut game = game::Game::new(&options, contenders)?;
        let record = game.play_out(&Arc::default(), |_| {})?;
        let of_ply = |ply: &Ply| Some(Situations::of_move(&ply.before, ply.played.bowl()?, capture, side));
        let met = game.history.standing().iter().filter_map(of_ply).fold(met, Situations::with);
        let Exit { ending, unread_output } = game.exits[side].clone();
        Ok(Game { side, record, ending, unread_output, met })
    }
}
