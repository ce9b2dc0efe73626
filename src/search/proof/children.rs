//! The children of a node in a proof, and those of them that still have to be searched.

use std::{hint::select_unpredictable, ops::ControlFlow};

use super::Bounds;
use crate::rules::{Board, Bowl, Bowls, Gain, MAX_BOWLS};

/// The arrays are by bowl. They stand apart, since an array of padded structures is slow to clear.
pub(super) struct Children {
    need: i32,
    pub boards: [Board; MAX_BOWLS],
    pub numbers: [u64; MAX_BOWLS],
    nets: [i32; MAX_BOWLS],
    passes: [bool; MAX_BOWLS],
    /// One in each bowl whose move is not refuted.
    pub open: Bowls,
    /// The highest upper bound among the refuted moves.
    pub best_refuted: i32,
}

impl Children {
    #[inline(always)]
    pub(super) fn new(need: i32) -> Children {
        Children {
            need,
            boards: [Board::default(); MAX_BOWLS],
            numbers: [0; MAX_BOWLS],
            nets: [0; MAX_BOWLS],
            passes: [false; MAX_BOWLS],
            open: Bowls::EMPTY,
            best_refuted: i32::MIN,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, bowl: Bowl, board: Board, gain: Gain) {
        (self.boards[bowl], self.nets[bowl], self.passes[bowl]) = (board, gain.net, gain.passed);
        self.open = self.open + Bowls::only(bowl, 1);
    }

    #[inline(always)]
    pub(super) fn gain(&self, bowl: Bowl) -> Gain {
        Gain { net: self.nets[bowl], passed: self.passes[bowl] }
    }

    /// What each move banks at once.
    #[inline(always)]
    pub(super) fn banked(&self) -> [u8; MAX_BOWLS] {
        self.nets.map(|net| net.max(0) as u8)
    }

    /// Takes in the bounds of an open move. Breaks with the lower one if that meets the need.
    #[inline(always)]
    pub(super) fn bound(&mut self, bowl: Bowl, bounds: Bounds) -> ControlFlow<i32> {
        if bounds.lower >= self.need {
            return ControlFlow::Break(bounds.lower);
        }
        let refuted = bounds.upper < self.need;
        self.best_refuted = self.best_refuted.max(select_unpredictable(refuted, bounds.upper, i32::MIN));
        self.open = self.open - Bowls::only(bowl, u32::from(refuted));
        ControlFlow::Continue(())
    }
}
