//! Proves values by null-window alpha-beta to the end of the game.

mod bounds;
mod checkpoint;
mod children;
mod lookahead;
pub(crate) mod order;
mod prover;
mod searcher;
mod sizing;
mod tables;
#[cfg(test)]
mod tests;
mod transpositions;
mod valuer;

pub(crate) use bounds::{Bounds, Claim, Goal, WHOLE, Window};
pub(crate) use checkpoint::Checkpoint;
pub use checkpoint::CheckpointError;
pub(crate) use children::{Children, Expander};
pub use prover::Progress;
pub(crate) use prover::{Prover, Watcher};
pub(crate) use sizing::{Resources, SECONDS_A_NODE, likely_nodes};
