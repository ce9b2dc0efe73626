//! What the two tables of a proof know of a board.

use std::hint::select_unpredictable;

use super::{Bounds, ProofTranspositions, transpositions::Key};
use crate::{rules::Board, system::pages::prefetch, tables::Lookup};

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

    #[inline(always)]
    pub(super) fn prefetch(&self, stones: u32, number: u64) {
        prefetch(select_unpredictable(
            stones <= self.endgame.stones,
            self.endgame.address(number),
            self.transpositions.address(Key::of(number)),
        ));
    }

    #[inline(always)]
    pub(super) fn look_up(&self, stones: u32, number: u64) -> Bounds {
        if number == UNNUMBERED {
            return Bounds { lower: -(stones as i32), upper: stones as i32 };
        }
        // Asking both, the wrong one about board zero, is quicker than a branch.
        let in_endgame = stones <= self.endgame.stones;
        let exact = self.endgame.gain_at(select_unpredictable(in_endgame, number, 0));
        let stored = self.transpositions.bounds(Key::of(select_unpredictable(in_endgame, 0, number)), stones);
        select_unpredictable(in_endgame, Bounds::exactly(exact), stored)
    }

    /// Keeps bounds that took so many nodes to prove.
    #[inline(always)]
    pub(super) fn store(&self, stones: u32, number: u64, bounds: Bounds, nodes: u64) {
        if number != UNNUMBERED {
            self.transpositions.store(Key::of(number), stones, bounds, nodes);
        }
    }
}
