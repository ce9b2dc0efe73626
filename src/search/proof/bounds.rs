//! What a proof tests at one board, and what it has shown there.

use std::hint::select_unpredictable;

use crate::board::{Board, Gain, Width};

/// Only a gain strictly between these two is wanted exactly.
pub(crate) type Window = (i32, i32);
pub(crate) const WHOLE: Window = (-10_000, 10_000);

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
    pub(crate) fn widest(board: Board<impl Width>) -> Bounds {
        let stones = board.stones() as i32;
        Bounds { lower: -stones, upper: stones }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    pub(crate) fn settles(self, (alpha, beta): Window) -> bool {
        self.is_exact() || self.upper <= alpha || self.lower >= beta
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

/// What two proofs show together.
impl std::ops::BitAnd for Bounds {
    type Output = Bounds;

    fn bitand(self, other: Bounds) -> Bounds {
        Bounds { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }
}

/// That the mover banks `need` more stones: at least one, and at most all `stones` in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    pub board: Board,
    pub need: u32,
    pub stones: u32,
}

impl Goal {
    /// The goal of a gain, which has the parity of the stones in play. None if it is sure, or out of reach.
    pub(crate) fn new(board: Board, gain: i32) -> Option<Goal> {
        let stones = board.stones();
        debug_assert!((gain + stones as i32) % 2 == 0, "a gain has the parity of the stones");
        let need = u32::try_from((gain + stones as i32) / 2).ok()?;
        (1..=stones).contains(&need).then_some(Goal { board, need, stones })
    }

    #[inline(always)]
    pub(super) fn gain(self) -> i32 {
        2 * self.need as i32 - self.stones as i32
    }

    /// The stones with which the other side stops the mover.
    #[inline(always)]
    pub(super) fn others_need(self) -> u32 {
        self.stones + 1 - self.need
    }

    /// Whether the goal is reached, if these bounds decide it.
    #[inline(always)]
    pub(super) fn decided_by(self, bounds: Bounds) -> Option<bool> {
        (bounds.lower >= self.gain() || bounds.upper < self.gain()).then_some(bounds.lower >= self.gain())
    }
}

/// What a proof is to show: that the goal is reached, or that it is not.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub goal: Goal,
    pub mover_wins: bool,
}
