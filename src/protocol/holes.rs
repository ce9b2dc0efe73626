//! The way that `manchester` and `kgp` number a move.

use std::fmt;

use crate::rules::Position;

/// One of the mover's bowls, counted from 1 towards its kalah. A player may write any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hole(pub i64);

impl Hole {
    /// The hole that is `bowl`, one of the mover's in `position`.
    pub fn of_bowl(position: &Position, bowl: usize) -> Hole {
        Hole(1 + bowl as i64 - position.bowls_of(position.mover()).start as i64)
    }

    /// The number of this bowl in `position`, if the mover has such a hole.
    pub fn bowl(self, position: &Position) -> Option<usize> {
        position.bowls_of(position.mover()).nth(usize::try_from(self.0).ok()?.checked_sub(1)?)
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
