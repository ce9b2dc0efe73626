//! `course`: the player gets `MIN` or `MAX` as its last argument, and only moves cross, one a line.

use std::{fmt, str::FromStr};

use super::line::{LineError, integer};

/// A bowl's number, in either direction. A player may write any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(pub i64);

impl Move {
    /// What a line must be.
    pub const EXPECTED: &str = "the number of a bowl";

    /// The move that sows `bowl`.
    pub fn of_bowl(bowl: usize) -> Move {
        Move(bowl as i64)
    }

    /// None if the number is negative.
    pub fn bowl(self) -> Option<usize> {
        self.0.try_into().ok()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Move {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Move, LineError> {
        integer(line.trim_ascii()).map(Move).ok_or_else(|| LineError::new(Move::EXPECTED, line))
    }
}
