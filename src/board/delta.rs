//! The atomic changes that make up a move, and the observers that follow them.

use std::hint::select_unpredictable;

use super::{Board, Bowl, Width};

/// One atomic change of a [`Board`], seen from the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Delta<W> {
    /// Takes every stone of one of the mover's bowls in hand.
    Lift { bowl: Bowl, stones: u32 },
    /// Drops the hand: so many stones into each bowl, and `banked` into the mover's kalah.
    Sow { mine: W, theirs: W, banked: u32 },
    /// Moves the lone stone in the mover's `bowl`, and the `taken` in the other side's `opposite`, to the
    /// mover's kalah.
    Capture { bowl: Bowl, opposite: Bowl, taken: u32 },
    /// Ends the game: what is left on each side goes to its owner's kalah.
    Sweep { mine: W, theirs: W },
    /// Hands the turn over, and so turns the board round.
    Pass,
}

impl<W: Width> Board<W> {
    /// Changes the board by one delta, and tells the observer.
    #[inline(always)]
    pub(crate) fn apply(&mut self, delta: Delta<W>, observer: &mut impl Observer<W>) {
        let before = std::mem::replace(self, self.after(delta));
        observer.observe(delta, before, *self);
    }

    /// As [`Board::apply`], if the delta `happens`. It takes no branch, since that would often be mispredicted.
    #[inline(always)]
    pub(crate) fn apply_if(&mut self, happens: bool, delta: Delta<W>, observer: &mut impl Observer<W>) {
        let (before, after) = (*self, self.after(delta));
        self.mine = select_unpredictable(happens, after.mine, before.mine);
        self.theirs = select_unpredictable(happens, after.theirs, before.theirs);
        observer.observe_if(happens, delta, before, after);
    }

    #[inline(always)]
    fn after(self, delta: Delta<W>) -> Self {
        match delta {
            Delta::Lift { bowl, stones } => Board { mine: self.mine - W::only(bowl, stones), ..self },
            Delta::Sow { mine, theirs, .. } => Board { mine: self.mine + mine, theirs: self.theirs + theirs },
            Delta::Capture { bowl, opposite, .. } => {
                Board { mine: self.mine.emptied(bowl), theirs: self.theirs.emptied(opposite) }
            }
            Delta::Sweep { .. } => Board::default(),
            Delta::Pass => self.flipped(),
        }
    }
}

/// Keeps a value in step with the board.
pub(crate) trait Observer<W: Width> {
    fn observe(&mut self, delta: Delta<W>, before: Board<W>, after: Board<W>);

    /// An observer that is cheaper than a mispredicted branch does this without one.
    #[inline(always)]
    fn observe_if(&mut self, happens: bool, delta: Delta<W>, before: Board<W>, after: Board<W>) {
        if happens {
            self.observe(delta, before, after);
        }
    }
}

/// The kalah difference that one move makes, which is all the value that a proof needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gain {
    /// What the mover banked, less what the sweep gave the other side.
    pub net: i32,
    pub passed: bool,
}

impl Gain {
    /// The same gain, for a search that counts a stone as `stone`.
    #[inline(always)]
    #[must_use]
    pub(crate) fn scaled(self, stone: i32) -> Gain {
        Gain { net: stone * self.net, ..self }
    }

    /// The move's worth to its mover, given what the next mover still gains.
    #[inline(always)]
    pub(crate) fn plus(self, rest: i32) -> i32 {
        self.net + select_unpredictable(self.passed, -rest, rest)
    }

    /// A window on the move's worth, as one on what the next mover still gains.
    #[inline(always)]
    pub(crate) fn window_after(self, (alpha, beta): (i32, i32)) -> (i32, i32) {
        select_unpredictable(
            self.passed,
            (self.net - beta, self.net - alpha),
            (alpha - self.net, beta - self.net),
        )
    }
}

impl<W: Width> Observer<W> for Gain {
    #[inline(always)]
    fn observe(&mut self, delta: Delta<W>, _: Board<W>, _: Board<W>) {
        match delta {
            Delta::Lift { .. } => {}
            Delta::Sow { banked, .. } => self.net += banked as i32,
            Delta::Capture { taken, .. } => self.net += 1 + taken as i32,
            Delta::Sweep { mine, theirs } => self.net += mine.total() as i32 - theirs.total() as i32,
            Delta::Pass => self.passed = true,
        }
    }

    #[inline(always)]
    fn observe_if(&mut self, happens: bool, delta: Delta<W>, before: Board<W>, after: Board<W>) {
        let mut changed = *self;
        changed.observe(delta, before, after);
        self.net = select_unpredictable(happens, changed.net, self.net);
        self.passed = select_unpredictable(happens, changed.passed, self.passed);
    }
}

impl<W: Width, A: Observer<W>, B: Observer<W>> Observer<W> for (A, B) {
    #[inline(always)]
    fn observe(&mut self, delta: Delta<W>, before: Board<W>, after: Board<W>) {
        self.0.observe(delta, before, after);
        self.1.observe(delta, before, after);
    }

    #[inline(always)]
    fn observe_if(&mut self, happens: bool, delta: Delta<W>, before: Board<W>, after: Board<W>) {
        self.0.observe_if(happens, delta, before, after);
        self.1.observe_if(happens, delta, before, after);
    }
}
