//! Estimates of what the mover will still gain, kept up to date by the deltas of each move.

mod evaluator;
pub(crate) mod features;
mod handmade;
pub(crate) mod learned;
pub(crate) mod network;
#[cfg(test)]
mod tests;

pub use evaluator::Evaluation;
pub(crate) use evaluator::{Difference, Evaluator, STONE};
pub(crate) use handmade::Handmade;
pub(crate) use learned::Learned;
