//! The built-in opponents.

use std::{fmt, str::FromStr};

use super::{
    Player, Settings, Style,
    handicap::{FULL_STRENGTH, Handicap},
};
use crate::rules::{Capture, ParseError};

/// A deeper search would not be quick on the big boards.
const DEEPEST_STUDENT: u8 = 12;

/// A built-in opponent, written `perfect`, `level:1` to `level:10`, `depth:1` to `depth:12` or `random`. All are quick:
/// on boards that take more than a few seconds to solve, `perfect` and `level:10` search to a depth until they can prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opponent {
    /// Plays a move of the best value.
    Perfect,
    /// A strength from 1 to 10.
    Level(u8),
    /// Plays any legal move.
    Random,
    /// A player as students write one, which looks 1 to 12 moves ahead. The seed picks its evaluation and its way
    /// to break ties.
    Depth(u8),
}

impl Opponent {
    /// A player for one game. It thinks on the calling thread, and its choices follow from the seed.
    pub fn player(self, capture: Capture, seed: u64) -> Player {
        let handicap = match self {
            Opponent::Perfect => None,
            Opponent::Level(level) => Handicap::of_level(level),
            Opponent::Random => Some(Handicap::RANDOM),
            Opponent::Depth(depth) => Some(Handicap::of_student(depth.clamp(1, DEEPEST_STUDENT), seed)),
        };
        Player::built_in(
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
            Opponent::Depth(depth) => f.pad(&format!("depth:{depth}")),
        }
    }
}

impl FromStr for Opponent {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Opponent, ParseError> {
        let numbered =
            (1..=FULL_STRENGTH).map(Opponent::Level).chain((1..=DEEPEST_STUDENT).map(Opponent::Depth));
        let all: Vec<_> = numbered.chain([Opponent::Perfect, Opponent::Random]).collect();
        ParseError::choose(text, &all, "perfect, level:1 to level:10, depth:1 to depth:12, or random")
    }
}
