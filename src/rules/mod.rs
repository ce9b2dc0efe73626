//! The rules of Kalah, on plain counts of stones. They use nothing of the engine.

mod moves;
mod notation;
mod position;
#[cfg(test)]
mod tests;

pub use moves::{Change, IllegalMove, Step};
pub use notation::ParseError;
pub use position::{MAX_BOWLS, MAX_STONES, Position, PositionError};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// One of the two players, written `MIN` or `MAX`. MIN owns the low-numbered bowls and moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[derive(Display, EnumString, VariantNames)]
#[strum(serialize_all = "UPPERCASE", parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Side>)]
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

/// When a last stone that lands in an empty bowl of the mover's is captured. It is written `empty` or `opposite`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[derive(Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Capture>)]
pub enum Capture {
    /// Always, even when the opposite bowl is empty.
    #[default]
    Empty,
    /// Only when the opposite bowl holds stones.
    Opposite,
}

impl Capture {
    /// `Empty`, then `Opposite`.
    pub const BOTH: [Capture; 2] = [Capture::Empty, Capture::Opposite];

    /// The rule that this is not.
    #[must_use]
    pub fn other(self) -> Capture {
        match self {
            Capture::Empty => Capture::Opposite,
            Capture::Opposite => Capture::Empty,
        }
    }
}
