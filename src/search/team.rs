//! What the threads of one search share besides the tables.
//!
//! All start at the root. Each takes a node's first move together with the others, but puts off any later
//! move that another is busy with (Weill's ABDADA), so they part ways where every move must be searched.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MARKS: usize = 1 << 10;

/// A line of its own, so that a mark disturbs no other.
#[repr(align(64))]
struct Mark(AtomicU64);

pub(crate) struct Team {
    busy: Box<[Mark]>,
}

impl Team {
    pub(crate) fn new() -> Team {
        Team { busy: (0..MARKS).map(|_| Mark(AtomicU64::new(0))).collect() }
    }

    // Marks only steer the order of work, so a lost or stale one costs time and never a result.
    #[inline(always)]
    fn mark(&self, number: u64) -> &AtomicU64 {
        &self.busy[(number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % MARKS].0
    }

    /// Marks a board as being searched, unless it already is.
    #[inline(always)]
    pub(crate) fn claim(&self, number: u64) -> bool {
        let free = self.mark(number).load(Relaxed) != number;
        if free {
            self.mark(number).store(number, Relaxed);
        }
        free
    }

    #[inline(always)]
    pub(crate) fn release(&self, number: u64) {
        if self.mark(number).load(Relaxed) == number {
            self.mark(number).store(0, Relaxed);
        }
    }
}
