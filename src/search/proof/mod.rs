//! Proves values by null-window alpha-beta to the end of the game.

mod bounds;
mod checkpoint;
mod children;
mod goal;
mod kept;
mod lookahead;
pub(crate) mod order;
mod progress;
mod prover;
mod searcher;
pub(crate) mod size;
mod sizing;
mod tables;
#[cfg(test)]
mod tests;
mod transpositions;

pub(crate) use bounds::Bounds;
pub use checkpoint::{Checkpoint, CheckpointError};
pub(crate) use children::{Children, Expander};
pub(crate) use goal::{Claim, Goal};
pub use progress::Progress;
pub(crate) use progress::Watcher;
pub(crate) use prover::Prover;
pub(crate) use sizing::{Resources, likely_nodes};
