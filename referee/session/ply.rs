//! A player's turn, and the move that it makes.

use std::{fmt, time::Duration};

use kalah::{Position, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Sow(usize),
    /// Under the pie rule: the two players exchange sides, and the board stays as it is.
    Swap,
}

impl Move {
    pub(crate) fn bowl(self) -> Option<usize> {
        match self {
            Move::Sow(bowl) => Some(bowl),
            Move::Swap => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Sow(bowl) => write!(f, "plays {bowl}"),
            Move::Swap => f.write_str("swaps"),
        }
    }
}

/// What the pie rule makes of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offer {
    /// Nothing.
    Usual,
    /// The first move, which earns no extra turn.
    Opening,
    /// The mover may swap.
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub position: Position,
    /// The move's number in the game, from 1. A swap has none of its own.
    pub number: usize,
    pub offer: Offer,
}

/// A move as it was made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ply {
    pub before: Position,
    pub played: Move,
    pub after: Position,
    /// Its maker, named by the side that it began the game with.
    pub by: Side,
    /// What its maker used since its move before.
    pub cpu: Duration,
}

impl Ply {
    pub(crate) fn earns_extra_turn(&self) -> bool {
        self.played != Move::Swap && !self.after.is_over() && self.after.mover() == self.before.mover()
    }
}
