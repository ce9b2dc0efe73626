//! Hands out a board's moves, most promising first.

use crate::rules::MAX_BOWLS;

/// Each bowl's promise, with the bowl in the low bits.
#[derive(Clone, Copy)]
pub struct Queue([i32; MAX_BOWLS]);

impl Queue {
    const ABSENT: i32 = i32::MIN;
    pub const EMPTY: Queue = Queue([Queue::ABSENT; MAX_BOWLS]);

    /// The promise must fit 28 bits. Ties go to the bowl nearest the kalah.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, bowl: usize, promise: i32) {
        self.0[bowl % MAX_BOWLS] =
            std::hint::select_unpredictable(wanted, promise * MAX_BOWLS as i32 + bowl as i32, Queue::ABSENT);
    }

    #[inline(always)]
    pub fn push(&mut self, bowl: usize, promise: i32) {
        self.push_if(true, bowl, promise);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let mut best = Queue::ABSENT;
        for bowl in 0..MAX_BOWLS {
            best = best.max(self.0[bowl]);
        }
        let bowl = best as usize % MAX_BOWLS;
        self.0[bowl] = Queue::ABSENT;
        (best != Queue::ABSENT).then_some(bowl)
    }
}
