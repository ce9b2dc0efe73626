//! Depth-limited search, with an evaluation at the horizon.

mod deepening;
mod limits;
mod plain;
mod root;
mod selective;
#[cfg(test)]
mod tests;
mod transpositions;

pub(crate) use deepening::{DepthLimitedSearch, Estimate};
pub use limits::Algorithm;
pub(crate) use limits::{Limits, MAX_DEPTH};
pub(crate) use selective::{Expand, Expandable};
pub(crate) use transpositions::{DepthEntry, DepthTranspositions};
