//! The board that a `course` program keeps for itself, as it would be under other rules.
//!
//! That protocol carries no board, so a wrong rule shows only many moves later. Following a game under the wrong
//! rule tells whether it would have come to just that end.

mod board;
mod mistake;
mod transcript;

pub(crate) use board::{Board, Rules};
pub(crate) use mistake::Mistake;
pub(crate) use transcript::{OnImpossibleMove, Transcript};
