//! The rules of Kalah: positions, the deltas that make up a move, and their notation.

mod board;
mod bowl;
mod capture;
mod cells;
mod delta;
mod error;
mod named;
mod notation;
mod perft;
mod pie;
mod position;
mod side;
mod sower;
mod sowing;
mod step;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use board::MAX_STONES;
pub(crate) use board::{Board, Bowls};
pub(crate) use bowl::Bowl;
pub use bowl::MAX_BOWLS;
pub use capture::Capture;
pub(crate) use delta::{Delta, Gain, Observer};
pub use error::{IllegalMove, PositionError};
pub use named::ParseError;
pub(crate) use named::named_enum;
pub use perft::perft;
pub use position::Position;
pub use side::Side;
pub(crate) use sower::Sower;
pub(crate) use sowing::Rules;
pub use step::{Change, Step};
