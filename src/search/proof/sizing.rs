//! How big the tables should be. The figures are rough fits to measured solves: a wrong one costs time,
//! never a result.

use std::time::Duration;

use crate::{
    board::{Board, Rules},
    system::{
        pages::{SECONDS_A_BYTE, affordable_bytes},
        vector::Level,
    },
    tables::{Endgame, Index},
};

/// On a slow machine.
pub(crate) const SECONDS_A_NODE: f64 = 300e-9;
/// Where one more level of the endgame table costs what it saves.
const ENTRIES_A_NODE: f64 = 30.0;
const TRANSPOSITION_BYTES_A_NODE: f64 = 3.0;

/// What a [`Prover`](super::Prover) may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    /// Bytes for all its tables together.
    pub memory: usize,
    pub threads: usize,
    pub vector: Level,
}

impl Resources {
    pub(super) fn most_transposition_bytes(self) -> usize {
        1 << (self.memory / 8).max(1).ilog2()
    }

    /// Leaves room for the old transposition table beside the new while that grows.
    pub(super) fn most_table_stones(self, bowls: usize) -> u32 {
        Endgame::stones_fitting(bowls, self.memory.saturating_sub(self.most_transposition_bytes() / 2 * 3))
    }
}

/// The nodes that an even position takes, with the endgame table that suits it.
pub(crate) fn likely_nodes(rules: Rules, board: Board) -> f64 {
    // Fitted at the usual start, which has this many boards below it.
    const BOARDS: f64 = 1.4e12;
    const NODES: f64 = 1.2e6;
    let index = Index::of(rules.bowls());
    if board.stones() > index.most_stones() {
        return f64::INFINITY;
    }
    NODES * index.level(board.stones()).end as f64 / BOARDS
}

/// The order network learns the size of a proof in which no move is tried in vain. A search takes more, and the more so
/// the longer it is.
pub(super) fn with_waste(ideal_nodes: f64) -> f64 {
    ideal_nodes * (ideal_nodes / 1e4).sqrt().max(1.0)
}

/// The search that pays for an endgame table of so many stones.
pub(super) fn nodes_to_pay_for(rules: Rules, stones: u32) -> f64 {
    let index = Index::of(rules.bowls());
    (index.level(stones.min(index.most_stones())).end as f64 / ENTRIES_A_NODE).ceil()
}

/// The CPU seconds that an even position takes, with a table of `built` stones that may grow to `capacity`.
pub(super) fn likely_seconds(rules: Rules, board: Board, built: u32, capacity: u32) -> f64 {
    let entries = |stones| Index::of(rules.bowls()).level(stones).end as f64;
    let nodes = likely_nodes(rules, board);
    if nodes.is_infinite() {
        return nodes;
    }
    let used = (nodes * ENTRIES_A_NODE).min(entries(capacity)).max(entries(built));
    nodes * (nodes * ENTRIES_A_NODE / used).powf(0.7) * SECONDS_A_NODE
        + (used - entries(built)) * SECONDS_A_BYTE
}

/// The stones of the endgame table that suits a search of so many nodes, and can be built in the time left.
pub(super) fn table_stones(
    rules: Rules,
    nodes: f64,
    left: Option<Duration>,
    built: u32,
    capacity: u32,
) -> u32 {
    let entries = |stones| Index::of(rules.bowls()).level(stones).end as f64;
    let wanted = (nodes * ENTRIES_A_NODE).min(entries(built) + affordable_bytes(left, 0.4));
    (built + 1..=capacity).take_while(|&stones| entries(stones) <= wanted).last().unwrap_or(built)
}

pub(super) fn transposition_bytes(nodes: f64, left: Option<Duration>) -> usize {
    (nodes * TRANSPOSITION_BYTES_A_NODE).min(affordable_bytes(left, 0.15)) as usize
}
