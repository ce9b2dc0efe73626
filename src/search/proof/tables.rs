//! What the two tables of a proof know of a board.

use super::{
    Bounds,
    transpositions::{Key, ProofTranspositions},
};
use crate::{board::Board, system::pages::prefetch, tables::Lookup};

/// The number of a board with too many stones to have one. It is never stored.
const UNNUMBERED: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub endgame: Lookup<'a>,
    pub transpositions: &'a ProofTranspositions,
}

impl Tables<'_> {
    pub(super) fn bounds(&self, board: Board) -> Bounds {
        self.look_up(board.stones(), self.number(board))
    }

    #[inline(always)]
    pub(super) fn number(&self, board: Board) -> u64 {
        let index = self.endgame.index;
        if board.stones() <= index.most_stones() { index.number(board) } else { UNNUMBERED }
    }

    /// The number of a board that [`Tables::stored`] will soon be asked about.
    #[inline(always)]
    pub(super) fn prefetched_number(&self, board: Board) -> u64 {
        let number = self.number(board);
        prefetch(self.transpositions.address(Key::of(number)));
        number
    }

    #[inline(always)]
    pub(super) fn look_up(&self, stones: u32, number: u64) -> Bounds {
        if stones <= self.endgame.stones {
            Bounds::exactly(self.endgame.gain_at(number))
        } else {
            self.stored(stones, number)
        }
    }

    /// What the transposition table knows.
    #[inline(always)]
    pub(super) fn stored(&self, stones: u32, number: u64) -> Bounds {
        if number == UNNUMBERED {
            return Bounds { lower: -(stones as i32), upper: stones as i32 };
        }
        self.transpositions.bounds(Key::of(number), stones)
    }

    /// Keeps bounds that took so many nodes to prove.
    #[inline(always)]
    pub(super) fn store(&self, stones: u32, number: u64, bounds: Bounds, nodes: u64) {
        if number != UNNUMBERED {
            self.transpositions.store(Key::of(number), stones, bounds, nodes);
        }
    }
}
