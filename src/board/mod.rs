//! The packed boards that every search runs on.
//!
//! A board is two sides of one [`Width`]. Proofs and tables need the narrow one, [`Bowls`]. The depth-limited search
//! also takes [`WideBowls`], which hold any position. Kalahs stay out, so that positions which differ only in score
//! share their results.

mod bowl;
mod delta;
mod narrow;
mod sower;
mod sowing;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod wide;
mod width;

pub(crate) use bowl::Bowl;
pub(crate) use delta::{Delta, Gain, Observer};
pub(crate) use narrow::{Bowls, PACKED_BOWLS, PACKED_STONES};
pub(crate) use sower::Sower;
pub(crate) use sowing::Rules;
pub use sowing::perft;
pub(crate) use wide::WideBowls;
pub(crate) use width::Width;

use crate::rules::Position;

/// Both sides' bowls, seen from the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board<W = Bowls> {
    pub mine: W,
    pub theirs: W,
}

pub(crate) type WideBoard = Board<WideBowls>;

impl Board {
    /// The bowls of a position that [`Board::fits`].
    pub(crate) fn of(position: &Position) -> Board {
        assert!(Board::fits(position));
        Board::wide(position).narrowed()
    }

    /// Whether this position, and so every later one of its game, fits the narrow board.
    pub(crate) fn fits(position: &Position) -> bool {
        position.bowls() <= PACKED_BOWLS && Board::wide(position).stones() <= PACKED_STONES
    }
}

impl WideBoard {
    pub(crate) fn wide(position: &Position) -> WideBoard {
        let side = |side| WideBowls::from_counts(position.side(side));
        Board { mine: side(position.mover()), theirs: side(position.mover().other()) }
    }
}

impl<W: Width> Board<W> {
    /// The stones still in play.
    #[inline(always)]
    pub(crate) fn stones(self) -> u32 {
        (self.mine + self.theirs).total()
    }

    #[inline(always)]
    pub(crate) fn is_over(self) -> bool {
        self.mine.is_empty() | self.theirs.is_empty()
    }

    /// The mover's legal moves.
    #[inline(always)]
    pub(crate) fn moves(self) -> W::Occupied {
        self.mine.occupied()
    }

    #[inline(always)]
    #[must_use]
    pub(crate) fn flipped(self) -> Self {
        Board { mine: self.theirs, theirs: self.mine }
    }

    /// For a board that fits; see [`Rules::packed`].
    #[inline(always)]
    pub(crate) fn narrowed(self) -> Board {
        Board { mine: self.mine.narrowed(), theirs: self.theirs.narrowed() }
    }

    pub(crate) fn widened(self) -> WideBoard {
        Board { mine: self.mine.widened(), theirs: self.theirs.widened() }
    }

    /// What a transposition table knows it by.
    #[inline(always)]
    pub(crate) fn key(self) -> [u64; 2] {
        [self.mine.key(), self.theirs.key()]
    }
}
