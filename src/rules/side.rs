use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::ParseError;

/// One of the two players. MIN owns the low-numbered bowls and moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Side {
    /// The first player.
    Min,
    /// The second player.
    Max,
}

impl Side {
    /// MIN, then MAX.
    pub const BOTH: [Side; 2] = [Side::Min, Side::Max];

    /// This side's opponent.
    #[must_use]
    pub fn other(self) -> Side {
        match self {
            Side::Min => Side::Max,
            Side::Max => Side::Min,
        }
    }

    /// 0 for MIN and 1 for MAX, to index a pair.
    pub fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Side::Min => "MIN",
            Side::Max => "MAX",
        })
    }
}

impl FromStr for Side {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Side, ParseError> {
        ParseError::choose(text, &Side::BOTH, "MIN or MAX")
    }
}
