//! What one thread of a search has spent, and whether it must stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::system::clock::Deadline;

const NODES_BETWEEN_POLLS: u64 = 4096;

pub(crate) struct Effort<'a> {
    deadline: &'a Deadline,
    /// Set when another thread has finished the search.
    finished: &'a AtomicBool,
    pub nodes: u64,
    next_poll: u64,
    /// How often a line was cut short by the depth.
    pub horizons: u64,
}

impl<'a> Effort<'a> {
    pub(super) fn new(deadline: &'a Deadline, finished: &'a AtomicBool) -> Self {
        // Shallow searches are over before a look at the clock would pay.
        Effort { deadline, finished, nodes: 0, next_poll: 256, horizons: 0 }
    }

    /// None if the search must stop.
    #[inline(always)]
    pub(super) fn poll(&mut self) -> Option<()> {
        if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + NODES_BETWEEN_POLLS;
            if self.deadline.passed() || self.finished.load(Relaxed) {
                return None;
            }
        }
        Some(())
    }
}
