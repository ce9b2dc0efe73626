//! Proves values by null-window alpha-beta to the end of the game.

mod bounds;
mod node;
pub mod order;
mod prover;
mod sizing;
mod team;
#[cfg(test)]
mod tests;
mod transpositions;

pub use bounds::{Bounds, need_after};
pub use node::Searcher;
pub use prover::{Progress, Prover};
pub use sizing::{Resources, affordable_bytes, likely_nodes};
pub use team::Team;
pub use transpositions::Transpositions;
