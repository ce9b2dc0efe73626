//! The rules of Kalah: positions, the deltas that make up a move, and their notation.

mod board;
mod capture;
mod delta;
mod error;
mod named;
mod notation;
mod perft;
mod pie;
mod position;
mod side;
mod sowing;
mod step;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub(crate) use board::{Board, Bowls};
pub use capture::Capture;
pub(crate) use delta::{Delta, Gain, Observer};
pub use error::{IllegalMove, ParseError, PositionError};
pub(crate) use named::named_enum;
pub use perft::perft;
pub use position::Position;
pub use side::Side;
pub(crate) use sowing::Rules;
pub use step::{Change, Step};

/// The most bowls a side: one byte each in a 64-bit word.
pub const MAX_BOWLS: usize = 8;
/// The most stones on a board, kalahs included: every sum of bowls fits a byte.
pub const MAX_STONES: u32 = 240;
