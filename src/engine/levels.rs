//! The built-in opponents.

use std::{fmt, str::FromStr};

use super::{
    Player, Settings, Style,
    handicap::{FULL_STRENGTH, Handicap},
};
use crate::rules::{Capture, ParseError};

/// A built-in opponent, written `perfect`, `level:1` to `level:10` or `random`. All are quick: on boards
/// that take more than a few seconds to solve, `perfect` and `level:10` search to a depth until they can prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opponent {
    /// Plays a move of the best value.
    Perfect,
    /// A strength from 1 to 10.
    Level(u8),
    /// Plays any legal move.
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
