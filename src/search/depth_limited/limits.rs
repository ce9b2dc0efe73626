//! How far a search is to look, and by which algorithm.

use crate::{rules::named_enum, tables::Lookup};

/// Deeper than any search gets without reaching the end of the game.
pub(crate) const MAX_DEPTH: u32 = 200;

named_enum! {
    /// How a depth-limited search walks its tree. At one depth all give one value.
    Algorithm, "minimax, alphabeta, negascout or mtdf" {
        /// Every move of every board.
        Minimax = "minimax",
        /// Skips the moves that cannot change the value.
        AlphaBeta = "alphabeta",
        /// Alpha-beta with null windows for all but the first move.
        #[default]
        Negascout = "negascout",
        /// Null windows only, closing in on the value from the last one.
        Mtdf = "mtdf",
    }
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

    pub(crate) fn up_to(depth: u32, table: Lookup<'a>) -> Limits<'a> {
        Limits { depth, exact_depth: false, selective: false, table: Some(table) }
    }

    /// The strongest search for its time.
    pub(crate) fn selective(depth: u32, table: Option<Lookup<'a>>) -> Limits<'a> {
        Limits { depth, exact_depth: false, selective: true, table }
    }
}
