//! Proven bounds, shared between threads without locks.
//!
//! A board's number is scrambled one-to-one. The top bits choose the bucket and the slot keeps the rest,
//! so a match is the very board and never a collision. A slot is one word, and so is never torn:
//!
//! ```text
//! 63      58 57       50 49      42 41          0
//! log2 cost | theirs    | mine     | key          mine, theirs: the stones that each side is sure of
//! ```

use std::{
    hint::select_unpredictable,
    io,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::Bounds;
use crate::{system::pages::Words, tables::KEY_BITS};

const SLOTS: usize = 4;
const TAG_BITS: u32 = 42;
const TAG: u64 = (1 << TAG_BITS) - 1;
const COST_SHIFT: u32 = TAG_BITS + 16;
/// Odd, so that multiplying by it is one-to-one: 2^54 over the golden ratio.
const SCRAMBLE: u64 = 0x0027_8dde_6e5f_d29f;
const UNSCRAMBLE: u64 = 0x0031_5fa9_9aae_c95f;
const _: () = assert!(SCRAMBLE.wrapping_mul(UNSCRAMBLE) % (1 << KEY_BITS) == 1);

/// A slot's contents, apart from any table.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub number: u64,
    pub mine: u8,
    pub theirs: u8,
    pub cost: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Key(u64);

impl Key {
    #[inline(always)]
    pub(crate) fn of(number: u64) -> Key {
        Key(number.wrapping_mul(SCRAMBLE) & ((1 << KEY_BITS) - 1))
    }
}

pub(crate) struct ProofTranspositions {
    slots: Words,
    shift: u32,
}

impl ProofTranspositions {
    /// With fewer buckets the slots would not hold the rest of the key.
    pub(crate) const LEAST_BYTES: usize = (SLOTS * size_of::<u64>()) << (KEY_BITS - TAG_BITS);

    /// The biggest table within `bytes`, or the smallest there is.
    pub(crate) fn new(bytes: usize) -> io::Result<ProofTranspositions> {
        let bits = (bytes.max(Self::LEAST_BYTES) / (SLOTS * size_of::<u64>())).ilog2();
        Ok(ProofTranspositions { slots: Words::zeroed(SLOTS << bits)?, shift: KEY_BITS - bits })
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.slots)
    }

    /// A table of `bytes` that keeps this one's results, or as many as are copied before `stop` says so.
    pub(crate) fn resized(&self, bytes: usize, stop: impl Fn() -> bool) -> io::Result<ProofTranspositions> {
        const SLOTS_BETWEEN_CHECKS: usize = 1 << 14;
        let resized = ProofTranspositions::new(bytes)?;
        for (at, slot) in self.slots.iter().enumerate() {
            if at % SLOTS_BETWEEN_CHECKS == 0 && stop() {
                break;
            }
            let slot = slot.load(Relaxed);
            if slot != 0 {
                resized.put(self.key_of(at, slot), slot);
            }
        }
        Ok(resized)
    }

    fn key_of(&self, at: usize, slot: u64) -> Key {
        Key(((at / SLOTS) as u64) << self.shift | slot & TAG)
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        let slots = self.slots.iter().map(|slot| slot.load(Relaxed)).enumerate();
        slots.filter(|&(_, slot)| slot != 0).map(|(at, slot)| Record {
            number: self.key_of(at, slot).0.wrapping_mul(UNSCRAMBLE) % (1 << KEY_BITS),
            mine: (slot >> TAG_BITS) as u8,
            theirs: (slot >> (TAG_BITS + 8)) as u8,
            cost: (slot >> COST_SHIFT) as u8,
        })
    }

    pub(super) fn restore(&self, Record { number, mine, theirs, cost }: Record) {
        let key = Key::of(number);
        self.put(key, pack(key, mine.into(), theirs.into(), cost.into()));
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &[AtomicU64; SLOTS] {
        &self.slots.as_chunks().0[(key.0 >> self.shift) as usize]
    }

    #[inline(always)]
    pub(crate) fn address(&self, key: Key) -> *const u8 {
        self.slots.as_ptr().wrapping_add((key.0 >> self.shift) as usize * SLOTS).cast()
    }

    /// The slot of this key, or zero, which claims nothing.
    #[inline(always)]
    fn find(&self, key: Key) -> u64 {
        let mut found = 0;
        for slot in self.bucket(key) {
            let slot = slot.load(Relaxed);
            found = select_unpredictable((slot ^ key.0) & TAG == 0, slot, found);
        }
        found
    }

    #[inline(always)]
    pub(crate) fn bounds(&self, key: Key, stones: u32) -> Bounds {
        let slot = self.find(key);
        let (mine, theirs) = (i32::from((slot >> TAG_BITS) as u8), i32::from((slot >> (TAG_BITS + 8)) as u8));
        Bounds { lower: 2 * mine - stones as i32, upper: stones as i32 - 2 * theirs }
    }

    #[inline(always)]
    pub(crate) fn store(&self, key: Key, stones: u32, bounds: Bounds, nodes: u64) {
        let Bounds { lower, upper } = bounds;
        debug_assert!(
            -(stones as i32) <= lower && lower <= upper && upper <= stones as i32 && stones <= 0xff
        );
        debug_assert!([lower, upper].iter().all(|end| (end + stones as i32) % 2 == 0));
        let (mine, theirs) = ((stones as i32 + lower) as u64 / 2, (stones as i32 - upper) as u64 / 2);
        let cost = u64::from(u64::BITS - nodes.leading_zeros());
        self.put(key, pack(key, mine, theirs, cost));
    }

    /// Replaces the key's own slot, or else the cheapest.
    #[inline(always)]
    fn put(&self, key: Key, slot: u64) {
        let bucket = self.bucket(key);
        let mut victim = u64::MAX;
        for (at, old) in (0..).zip(bucket) {
            let old = old.load(Relaxed);
            let worth = select_unpredictable((old ^ key.0) & TAG == 0, 0, (old >> COST_SHIFT) + 1);
            victim = victim.min(worth * SLOTS as u64 + at);
        }
        bucket[victim as usize % SLOTS].store(slot, Relaxed);
    }
}

#[inline(always)]
fn pack(key: Key, mine: u64, theirs: u64, cost: u64) -> u64 {
    debug_assert!(mine <= 0xff && theirs <= 0xff && cost < 1 << (u64::BITS - COST_SHIFT));
    cost << COST_SHIFT | theirs << (TAG_BITS + 8) | mine << TAG_BITS | key.0 & TAG
}
