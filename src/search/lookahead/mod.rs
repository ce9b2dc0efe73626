//! Depth-limited search, with an evaluation at the horizon. An extra turn is a move of its own.

mod deepening;
mod memo;
mod node;
#[cfg(test)]
mod tests;

pub use deepening::{Estimate, Lookahead, Question};
pub use memo::{Entry, Memo};

use crate::rules::named_enum;

/// Deeper than any search gets without reaching the end of the game.
pub const MAX_DEPTH: u32 = 200;

named_enum! {
    /// How a depth-limited search walks its tree. At one depth all give one value.
    Algorithm, "minimax, alphabeta, negascout or mtdf" {
        /// Every move of every board.
        Minimax = "minimax",
        AlphaBeta = "alphabeta",
        /// Alpha-beta with null windows for all but the first move.
        #[default]
        Negascout = "negascout",
        /// Null windows only, closing in on the value from the last one.
        Mtdf = "mtdf",
    }
}
