//! The atomic changes that make up a move, and whoever keeps a value up to date with them.

use super::{Board, Bowls};

/// One atomic change of a [`Board`], seen from the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delta {
    /// Takes every stone of one of the mover's bowls in hand.
    Lift { bowl: usize, stones: u32 },
    /// Drops the hand: so many stones into each bowl, and `banked` into the mover's kalah.
    Sow { mine: Bowls, theirs: Bowls, banked: u32 },
    /// Moves the lone stone in the mover's `bowl`, and the `taken` in the other side's `opposite`, to the
    /// mover's kalah.
    Capture { bowl: usize, opposite: usize, taken: u32 },
    /// Ends the game: what is left on each side goes to its owner's kalah.
    Sweep { mine: Bowls, theirs: Bowls },
    /// Hands the turn over, and so turns the board round.
    Pass,
}

impl Board {
    /// Changes the board by one delta, and tells the observer.
    #[inline(always)]
    pub fn apply(&mut self, delta: Delta, observer: &mut impl Observer) {
        let before = *self;
        *self = match delta {
            Delta::Lift { bowl, stones } => Board { mine: self.mine - Bowls::only(bowl, stones), ..before },
            Delta::Sow { mine, theirs, .. } => Board { mine: self.mine + mine, theirs: self.theirs + theirs },
            Delta::Capture { bowl, opposite, taken } => Board {
                mine: self.mine - Bowls::only(bowl, 1),
                theirs: self.theirs - Bowls::only(opposite, taken),
            },
            Delta::Sweep { .. } => Board { mine: Bowls::EMPTY, theirs: Bowls::EMPTY },
            Delta::Pass => before.flipped(),
        };
        observer.observe(delta, before, *self);
    }
}

/// Keeps a value, a trace or an animation in step with the board.
pub trait Observer {
    fn observe(&mut self, delta: Delta, before: Board, after: Board);
}

/// The kalah difference that one move makes, which is all the value that a proof needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gain {
    /// What the mover banked, less what the sweep gave the other side.
    pub net: i32,
    pub passed: bool,
}

impl Gain {
    /// The move's worth to its mover, given what the next mover still gains.
    #[inline(always)]
    pub fn plus(self, rest: i32) -> i32 {
        if self.passed { self.net - rest } else { self.net + rest }
    }
}

impl Observer for Gain {
    #[inline(always)]
    fn observe(&mut self, delta: Delta, _: Board, _: Board) {
        match delta {
            Delta::Lift { .. } => {}
            Delta::Sow { banked, .. } => self.net += banked as i32,
            Delta::Capture { taken, .. } => self.net += 1 + taken as i32,
            Delta::Sweep { mine, theirs } => self.net += mine.total() as i32 - theirs.total() as i32,
            Delta::Pass => self.passed = true,
        }
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    #[inline(always)]
    fn observe(&mut self, delta: Delta, before: Board, after: Board) {
        self.0.observe(delta, before, after);
        self.1.observe(delta, before, after);
    }
}
