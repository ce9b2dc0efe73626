//! The two limits on a player's move: the budget of the game, and the time for one move.

use std::time::Duration;

use crate::system::clock::Deadline;

/// The most of a move's time that one search takes. The rest is for checking its result.
const MOST_FOR_A_SEARCH: f64 = 0.9;

pub(super) struct Deadlines {
    pub(super) game: Deadline,
    /// Never later than `game`.
    pub(super) this_move: Deadline,
}

impl Deadlines {
    pub(super) fn new(game: Deadline, move_time: Option<Duration>) -> Deadlines {
        Deadlines { this_move: move_time.map_or_else(|| game.clone(), |time| game.within(time)), game }
    }

    /// Brings a deadline that was planned from the game's budget within the time for this move.
    pub(super) fn capped(&self, planned: &Deadline) -> Deadline {
        match self.this_move.left() {
            Some(left) => planned.within(left.mul_f64(MOST_FOR_A_SEARCH)),
            None => planned.clone(),
        }
    }

    /// The deadlines for one of `parts` equal tasks in this move, of which `left` are still to do.
    pub(super) fn part(&self, parts: usize, left: usize) -> Deadlines {
        Deadlines::new(self.game.share(1.0 / parts as f64), self.this_move.share(1.0 / left as f64).left())
    }
}
