//! The transposition table of a depth-limited search, shared between threads without locks.
//!
//! A slot is three words: the key of the mover's bowls, that of the other side's, and the rest. A narrow board is its
//! own key, so it is never mistaken. The first word is masked with a hash of the other two, so that a slot which two
//! threads wrote at once matches no board.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::root::INFINITY;
use crate::{
    board::{Board, Bowl, Width},
    system::pages::prefetch,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct DepthEntry {
    pub key: [u64; 2],
    pub lower: i16,
    pub upper: i16,
    pub depth: u8,
    pub best: Option<Bowl>,
    /// Whatever else the value depends on, such as the evaluation.
    pub context: u8,
    /// No line behind the bounds was cut short by the depth.
    pub complete: bool,
}

impl DepthEntry {
    /// With the bounds that follow from what a search in this window returned.
    #[inline(always)]
    #[must_use]
    pub(super) fn bounded(self, value: i32, (alpha, beta): (i32, i32)) -> DepthEntry {
        debug_assert!(value.abs() < INFINITY);
        let lower = if value > alpha { value } else { -INFINITY } as i16;
        let upper = if value < beta { value } else { INFINITY } as i16;
        DepthEntry { lower, upper, ..self }
    }

    /// What a search in this window would return, if the bounds settle that.
    #[inline(always)]
    pub(super) fn answer(&self, (alpha, beta): (i32, i32)) -> Option<(i32, Bowl)> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        let value = if lower >= beta { lower } else { upper };
        (lower >= beta || upper <= alpha || lower == upper).then_some((value, self.best.unwrap_or_default()))
    }
}

#[derive(Default)]
struct Slot([AtomicU64; 3]);

impl Slot {
    #[inline(always)]
    fn read(&self) -> DepthEntry {
        let [masked, theirs, rest] = [0, 1, 2].map(|word| self.0[word].load(Relaxed));
        let [.., depth, best, context, complete] = rest.to_le_bytes();
        DepthEntry {
            key: [masked ^ hash(theirs, rest), theirs],
            lower: rest as i16,
            upper: (rest >> 16) as i16,
            depth,
            best: best.checked_sub(1).map(|best| Bowl::new(usize::from(best))),
            context,
            complete: complete != 0,
        }
    }

    #[inline(always)]
    fn write(
        &self,
        DepthEntry { key: [mine, theirs], lower, upper, depth, best, context, complete }: DepthEntry,
    ) {
        let best = best.map_or(0, |best| 1 + best.index() as u8);
        let rest = u64::from(lower as u16)
            | u64::from(upper as u16) << 16
            | u64::from(u32::from_le_bytes([depth, best, context, u8::from(complete)])) << 32;
        for (word, value) in self.0.iter().zip([mine ^ hash(theirs, rest), theirs, rest]) {
            word.store(value, Relaxed);
        }
    }
}

/// One-to-one in either word while the other is fixed.
#[inline(always)]
pub(super) fn hash(a: u64, b: u64) -> u64 {
    (a.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ b).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

pub(crate) struct DepthTranspositions {
    slots: Vec<Slot>,
}

impl DepthTranspositions {
    const LEAST_SLOTS: usize = 1 << 8;

    pub(crate) fn new() -> DepthTranspositions {
        DepthTranspositions { slots: (0..Self::LEAST_SLOTS).map(|_| Slot::default()).collect() }
    }

    /// Grows to at most `bytes`, if that is much more than it has and the system has it.
    pub(crate) fn grow(&mut self, bytes: usize) {
        let (len, mut slots) = (bytes / size_of::<Slot>(), Vec::new());
        if len >= 3 * self.slots.len() && slots.try_reserve_exact(len).is_ok() {
            slots.resize_with(len, Slot::default);
            let old = std::mem::replace(&mut self.slots, slots);
            old.iter().map(Slot::read).filter(|entry| entry.depth > 0).for_each(|entry| self.store(entry));
        }
    }

    #[inline(always)]
    fn slot(&self, [mine, theirs]: [u64; 2], context: u8) -> &Slot {
        let offset = u64::from(context).wrapping_mul(hash(0, 1));
        let hash = hash(mine, theirs).wrapping_add(offset);
        &self.slots[((u128::from(hash) * self.slots.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, board: Board<impl Width>, context: u8) {
        prefetch(self.slot(board.key(), context));
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: [u64; 2], context: u8) -> Option<DepthEntry> {
        let entry = self.slot(key, context).read();
        (entry.key == key && entry.context == context).then_some(entry)
    }

    #[inline(always)]
    pub(crate) fn store(&self, entry: DepthEntry) {
        self.slot(entry.key, entry.context).write(entry);
    }
}
