//! Depth-limited search, with an evaluation at the horizon. An extra turn is a move of its own, unless the
//! search is selective.

mod deepening;
mod limits;
mod searcher;
mod selection;
#[cfg(test)]
mod tests;
mod transpositions;

pub(crate) use deepening::{DepthLimitedSearch, Estimate};
pub use limits::Algorithm;
pub(crate) use limits::{Limits, MAX_DEPTH};
pub(crate) use transpositions::{DepthEntry, DepthTranspositions};
