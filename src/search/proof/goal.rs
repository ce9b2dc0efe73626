//! What a proof tests at one board.

use super::Bounds;
use crate::rules::Board;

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
