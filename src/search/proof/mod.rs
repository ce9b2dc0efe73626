//! Proves values by null-window alpha-beta to the end of the game.

mod bounds;
pub(crate) mod order;
mod prover;
mod searcher;
mod sizing;
mod team;
#[cfg(test)]
mod tests;
mod transpositions;

pub(crate) use bounds::{Bounds, need_after};
pub use prover::Progress;
pub(crate) use prover::Prover;
pub(crate) use searcher::ProofSearcher;
pub(crate) use sizing::{Resources, likely_nodes};
pub(crate) use team::Team;
pub(crate) use transpositions::ProofTranspositions;
