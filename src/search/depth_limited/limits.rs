//! How far a search is to look, by which algorithm, and when it must stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::{rules::ParseError, system::clock::Deadline, tables::Lookup};

/// Deeper than any search gets without reaching the end of the game.
pub(crate) const MAX_DEPTH: u32 = 200;

/// How a depth-limited search walks its tree. At one depth all give one value.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase", parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Algorithm>)]
#[non_exhaustive]
pub enum Algorithm {
    /// Every move of every board.
    Minimax,
    /// Skips the moves that cannot change the value.
    AlphaBeta,
    /// Alpha-beta with null windows for all but the first move.
    #[default]
    Negascout,
    /// Null windows only, closing in on the value from the last one.
    Mtdf,
}

impl Algorithm {
    /// Every variant, in order.
    pub const ALL: &[Algorithm] = <Algorithm as VariantArray>::VARIANTS;
}

/// Where the lines of a search end.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub depth: u32,
    /// Keeps out results of deeper searches, so that the value is that of this very depth.
    pub exact_depth: bool,
    /// Prunes and reduces the moves that look bad, uses the turn bound, and gives extra turns for free.
    pub selective: bool,
    /// Ends the lines that reach it.
    pub table: Option<Lookup<'a>>,
}

impl<'a> Limits<'a> {
    pub(crate) fn exactly(depth: u32) -> Limits<'a> {
        Limits { depth, exact_depth: true, selective: false, table: None }
    }

    pub(crate) fn up_to(depth: u32, table: Option<Lookup<'a>>) -> Limits<'a> {
        Limits { depth, exact_depth: false, selective: false, table }
    }

    /// The strongest search for its time.
    pub(crate) fn selective(depth: u32, table: Option<Lookup<'a>>) -> Limits<'a> {
        Limits { depth, exact_depth: false, selective: true, table }
    }
}

const NODES_BETWEEN_POLLS: u64 = 4096;

/// What one thread of a search has spent, and whether it must stop.
pub(crate) struct Effort<'a> {
    deadline: &'a Deadline,
    /// Set when another thread has finished the search.
    finished: &'a AtomicBool,
    pub nodes: u64,
    next_poll: u64,
    /// How often a line was cut short by the depth.
    pub horizons: u64,
}

impl<'a> Effort<'a> {
    pub(super) fn new(deadline: &'a Deadline, finished: &'a AtomicBool) -> Self {
        // Shallow searches are over before a look at the clock would pay.
        Effort { deadline, finished, nodes: 0, next_poll: 256, horizons: 0 }
    }

    /// None if the search must stop.
    #[inline(always)]
    pub(super) fn poll(&mut self) -> Option<()> {
        if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + NODES_BETWEEN_POLLS;
            if self.deadline.passed() || self.finished.load(Relaxed) {
                return None;
            }
        }
        Some(())
    }
}
