//! A side in one word, a byte for each bowl.
//!
//! ```text
//! byte     7  6  5  4  3  2  1  0
//! bowl     .  .  5  4  3  2  1  0     in its owner's sowing order; the highest is next to the kalah
//! ```

use super::{Bowl, Rules, WideBowls, Width, sowing::Sowing, width::Occupied};
use crate::system::vector::EVERY_BYTE;

pub(crate) const PACKED_BOWLS: usize = 8;
/// The most stones in play: every sum of bowls fits a byte.
pub(crate) const PACKED_STONES: u32 = 240;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bowls(pub u64);

impl Bowls {
    pub(crate) const EMPTY: Bowls = Bowls(0);

    pub(crate) fn from_counts(counts: &[u8]) -> Bowls {
        let mut bytes = [0; PACKED_BOWLS];
        bytes[..counts.len()].copy_from_slice(counts);
        Bowls(u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(crate) fn counts(self) -> [u8; PACKED_BOWLS] {
        self.0.to_le_bytes()
    }

    /// Byte `i` is the sum of bowls `0..=i`.
    #[inline(always)]
    pub(crate) fn prefix_sums(self) -> u64 {
        self.0.wrapping_mul(EVERY_BYTE)
    }
}

impl Width for Bowls {
    const BOWLS: usize = PACKED_BOWLS;
    type ByBowl<T: Copy> = [T; PACKED_BOWLS];
    type Occupied = Occupied<8>;

    #[inline(always)]
    fn by_bowl<T: Copy>(value: T) -> [T; PACKED_BOWLS] {
        [value; _]
    }

    #[inline(always)]
    fn only(bowl: Bowl, stones: u32) -> Bowls {
        debug_assert!(stones <= 0xff);
        Bowls(u64::from(stones) << (8 * bowl.index()))
    }

    #[inline(always)]
    fn get(self, bowl: Bowl) -> u32 {
        u32::from((self.0 >> (8 * bowl.index())) as u8)
    }

    #[inline(always)]
    fn emptied(self, bowl: Bowl) -> Bowls {
        Bowls(self.0 & !Bowls::only(bowl, 0xff).0)
    }

    #[inline(always)]
    fn total(self) -> u32 {
        (self.prefix_sums() >> 56) as u32
    }

    #[inline(always)]
    fn occupied(self) -> Occupied<8> {
        const LOW_BITS: u64 = 0x7f * EVERY_BYTE;
        Occupied((((self.0 & LOW_BITS) + LOW_BITS) | self.0) & !LOW_BITS)
    }

    #[inline(always)]
    fn differing(self, other: Bowls) -> Occupied<8> {
        Bowls(self.0 ^ other.0).occupied()
    }

    #[inline(always)]
    fn key(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn narrowed(self) -> Bowls {
        self
    }

    fn widened(self) -> WideBowls {
        WideBowls::from_counts(&self.counts().map(u16::from))
    }

    #[inline(always)]
    fn sowing(rules: Rules, bowl: Bowl, stones: u32) -> Sowing {
        rules.sowing(bowl, stones)
    }
}

/// Whether the sum or difference `result` of two words took a carry or a borrow from one byte to the next.
fn crosses_bowls(a: u64, b: u64, result: u64) -> bool {
    (a ^ b ^ result) & EVERY_BYTE != 0
}

impl std::ops::Add for Bowls {
    type Output = Bowls;

    #[inline(always)]
    fn add(self, other: Bowls) -> Bowls {
        debug_assert!(!crosses_bowls(self.0, other.0, self.0 + other.0), "a bowl overflows");
        Bowls(self.0 + other.0)
    }
}

impl std::ops::Sub for Bowls {
    type Output = Bowls;

    #[inline(always)]
    fn sub(self, other: Bowls) -> Bowls {
        debug_assert!(!crosses_bowls(self.0, other.0, self.0 - other.0), "a bowl has too few stones");
        Bowls(self.0 - other.0)
    }
}
