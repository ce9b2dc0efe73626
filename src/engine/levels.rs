//! The weaker ways to play, and the built-in opponents.

use std::{fmt, str::FromStr};

use fastrand::Rng;

use super::{Player, Settings, Style};
use crate::{
    eval::{Evaluation, STONE},
    rules::{Board, Capture, ParseError},
    search::lookahead::{Estimate, Lookahead, Question},
    system::clock::Deadline,
};

pub const FULL_STRENGTH: u8 = 10;

/// A search to a fixed depth that misjudges each move a little.
#[derive(Clone, Copy)]
pub struct Handicap {
    depth: u32,
    pub evaluation: Evaluation,
    /// The most that is added to a move's worth at random, in stones.
    blur: f32,
}

impl Handicap {
    /// So blurred that every move is as likely as any other.
    pub const RANDOM: Handicap = Handicap { depth: 1, evaluation: Evaluation::Difference, blur: 1e7 };

    /// None at full strength.
    pub fn of_level(level: u8) -> Option<Handicap> {
        let (depth, evaluation, blur) = match level {
            0 | 1 => (1, Evaluation::Difference, 12.0),
            2 => (1, Evaluation::Difference, 1.5),
            3 => (3, Evaluation::Difference, 1.5),
            4 => (5, Evaluation::Difference, 1.0),
            5 => (6, Evaluation::Handmade, 1.0),
            6 => (8, Evaluation::Handmade, 0.5),
            7 => (6, Evaluation::Learned, 0.5),
            8 => (9, Evaluation::Learned, 0.25),
            9 => (12, Evaluation::Learned, 0.125),
            _ => return None,
        };
        Some(Handicap { depth, evaluation, blur })
    }

    /// The move that seems best, among those of a board that is not over.
    pub fn choose(
        self,
        board: Board,
        lookahead: &mut Lookahead,
        random: &mut Rng,
        deadline: &Deadline,
    ) -> Estimate {
        let moves = board.moves().count();
        let judged = (1..=moves).rev().zip(board.moves()).map(|(left, bowl)| {
            let estimate = lookahead.after(
                board,
                bowl,
                Question::exactly(self.depth),
                &deadline.share(1.0 / left as f64),
            );
            (estimate.value + (self.blur * STONE as f32 * random.f32()) as i32, estimate)
        });
        let (_, seems_best) = judged.max_by_key(|&(seems, _)| seems).expect("the board has a move");
        Estimate { complete: false, ..seems_best }
    }
}

/// A built-in opponent, written `perfect`, `level:1` to `level:10` or `random`. All are quick: on boards
/// that take more than a few seconds to solve, `perfect` and `level:10` search to a depth until they can prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opponent {
    Perfect,
    Level(u8),
    Random,
}

impl Opponent {
    /// A player for one game. It thinks on the calling thread, and its choices follow from the seed.
    pub fn player(self, capture: Capture, seed: u64) -> Player {
        let handicap = match self {
            Opponent::Perfect => None,
            Opponent::Level(level) => Handicap::of_level(level),
            Opponent::Random => Some(Handicap::RANDOM),
        };
        Player::quick(
            &Settings { capture, seed, style: Style::Perfect, memory: 256, ..Settings::default() },
            handicap,
        )
    }
}

impl fmt::Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Opponent::Perfect => f.pad("perfect"),
            Opponent::Level(level) => f.pad(&format!("level:{level}")),
            Opponent::Random => f.pad("random"),
        }
    }
}

impl FromStr for Opponent {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Opponent, ParseError> {
        let all: Vec<_> =
            (1..=FULL_STRENGTH).map(Opponent::Level).chain([Opponent::Perfect, Opponent::Random]).collect();
        ParseError::choose(text, &all, "perfect, level:1 to level:10, or random")
    }
}
