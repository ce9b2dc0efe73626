//! Proves values by null-window alpha-beta to the end of the game.

mod bounds;
mod checkpoint;
mod children;
mod margins;
pub(crate) mod order;
mod progress;
mod prover;
mod searcher;
mod sizing;
mod tables;
#[cfg(test)]
mod tests;
mod transpositions;

pub(crate) use bounds::{Bounds, need_after};
pub use checkpoint::{Checkpoint, CheckpointError};
pub use progress::Progress;
pub(crate) use progress::Watcher;
pub(crate) use prover::Prover;
pub(crate) use searcher::ProofSearcher;
pub(crate) use sizing::{Resources, likely_nodes};
pub(crate) use tables::Tables;
pub(crate) use transpositions::ProofTranspositions;
