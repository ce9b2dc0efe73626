use std::hint::select_unpredictable;

use crate::rules::{Board, Gain};

/// What is proven of the gain still to come for the mover. Both ends have the parity of the stones in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    #[inline(always)]
    pub(crate) fn exactly(gain: i32) -> Bounds {
        Bounds { lower: gain, upper: gain }
    }

    /// All that is known without a search: either side may get every stone.
    #[inline(always)]
    pub(crate) fn widest(board: Board) -> Bounds {
        let stones = board.stones() as i32;
        Bounds { lower: -stones, upper: stones }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    /// The bounds of a move, given those of the board that it leads to.
    #[inline(always)]
    #[must_use]
    pub(crate) fn before(self, gain: Gain) -> Bounds {
        let (lower, upper) =
            select_unpredictable(gain.passed, (-self.upper, -self.lower), (self.lower, self.upper));
        Bounds { lower: gain.net + lower, upper: gain.net + upper }
    }

    /// Takes in whether `need` is reached.
    #[inline(always)]
    pub(crate) fn narrow(&mut self, need: i32, is_reached: bool) {
        debug_assert!((self.lower - need) % 2 == 0, "mixed parities");
        self.lower = select_unpredictable(is_reached, self.lower.max(need), self.lower);
        self.upper = select_unpredictable(is_reached, self.upper, self.upper.min(need - 2));
        debug_assert!(self.lower <= self.upper, "two proofs contradict each other");
    }
}
