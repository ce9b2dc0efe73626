use super::{Evaluator, STONE};
use crate::{
    board::{Board, Delta, Observer, Width},
    system::vector::Vector,
};

/// A stone on one's own side is likelier than not to end in one's kalah.
const OWN_STONE: i32 = STONE / 4;
/// Each bowl that can be sown is a move in hand.
const OWN_MOVE: i32 = STONE / 2;

/// An evaluation for any board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handmade(i32);

#[inline(always)]
fn worth(side: impl Width) -> i32 {
    OWN_STONE * side.total() as i32 + OWN_MOVE * side.occupied().count() as i32
}

impl Handmade {
    pub(crate) fn of(board: Board<impl Width>) -> Handmade {
        Handmade(worth(board.mine) - worth(board.theirs))
    }
}

impl<W: Width> Observer<W> for Handmade {
    #[inline(always)]
    fn observe(&mut self, delta: Delta<W>, before: Board<W>, after: Board<W>) {
        match delta {
            Delta::Lift { stones, .. } => self.0 -= OWN_STONE * stones as i32 + OWN_MOVE,
            Delta::Sow { .. } | Delta::Capture { .. } => {
                self.0 += worth(after.mine) - worth(before.mine) - worth(after.theirs) + worth(before.theirs);
            }
            Delta::Sweep { .. } => self.0 = 0,
            Delta::Pass => self.0 = -self.0,
        }
    }
}

impl Evaluator for Handmade {
    #[inline(always)]
    fn evaluate(&self, _: impl Vector, _: u32) -> i32 {
        self.0
    }
}
