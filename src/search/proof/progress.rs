//! What a long proof tells whoever waits for it.

use std::sync::Arc;

use crate::rules::Position;

/// How far a long proof has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The nodes of the solver's proofs so far.
    pub nodes: u64,
    /// The stones in play up to which the endgame table is built.
    pub table_stones: u32,
    /// The memory that the endgame table and the transposition table take.
    pub bytes: usize,
    /// The position's value is proven to be at least this.
    pub lower: i32,
    /// The position's value is proven to be at most this.
    pub upper: i32,
}

pub(crate) struct Watcher {
    /// The position whose bounds are told, also while its moves are proven.
    pub position: Position,
    pub tell: Arc<dyn Fn(Progress) + Send + Sync>,
}
