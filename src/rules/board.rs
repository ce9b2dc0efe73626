//! The packed board that every search runs on.
//!
//! ```text
//! byte     7  6  5  4  3  2  1  0
//! mine     .  .  5  4  3  2  1  0     the mover's bowls; the highest is next to its kalah
//! theirs   .  .  5  4  3  2  1  0     the waiting side's, in its own sowing order
//! ```
//!
//! Kalahs stay out, so that positions which differ only in score share their results.

use super::MAX_BOWLS;

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// The bowls of one side, a byte each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bowls(pub u64);

impl Bowls {
    pub const EMPTY: Bowls = Bowls(0);

    /// `stones` in one bowl and none elsewhere.
    #[inline(always)]
    pub const fn only(bowl: usize, stones: u32) -> Bowls {
        Bowls((stones as u64) << (8 * bowl))
    }

    pub fn from_counts(counts: &[u8]) -> Bowls {
        let mut bytes = [0; MAX_BOWLS];
        bytes[..counts.len()].copy_from_slice(counts);
        Bowls(u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub fn counts(self) -> [u8; MAX_BOWLS] {
        self.0.to_le_bytes()
    }

    #[inline(always)]
    pub fn get(self, bowl: usize) -> u32 {
        u32::from((self.0 >> (8 * bowl)) as u8)
    }

    #[inline(always)]
    #[must_use]
    pub fn emptied(self, bowl: usize) -> Bowls {
        Bowls(self.0 & !Bowls::only(bowl, 0xff).0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Byte `i` is the sum of bowls `0..=i`.
    #[inline(always)]
    pub fn prefix_sums(self) -> u64 {
        self.0.wrapping_mul(EVERY_BYTE)
    }

    #[inline(always)]
    pub fn total(self) -> u32 {
        (self.prefix_sums() >> 56) as u32
    }

    /// The bowls that hold stones, farthest from the kalah first.
    #[inline(always)]
    pub fn occupied(self) -> Occupied {
        const LOW_BITS: u64 = 0x7f * EVERY_BYTE;
        Occupied((((self.0 & LOW_BITS) + LOW_BITS) | self.0) & !LOW_BITS)
    }
}

impl std::ops::Add for Bowls {
    type Output = Bowls;

    #[inline(always)]
    fn add(self, other: Bowls) -> Bowls {
        Bowls(self.0 + other.0)
    }
}

impl std::ops::Sub for Bowls {
    type Output = Bowls;

    #[inline(always)]
    fn sub(self, other: Bowls) -> Bowls {
        Bowls(self.0 - other.0)
    }
}

/// The top bit of each byte whose bowl is still to be yielded.
#[derive(Clone, Copy)]
pub struct Occupied(u64);

impl Iterator for Occupied {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let bowl = self.0.trailing_zeros() as usize / 8;
        self.0 &= self.0 - 1;
        Some(bowl)
    }

    #[inline(always)]
    fn count(self) -> usize {
        Bowls(self.0 >> 7).total() as usize
    }
}

impl DoubleEndedIterator for Occupied {
    #[inline(always)]
    fn next_back(&mut self) -> Option<usize> {
        let bit = self.0.checked_ilog2()?;
        self.0 ^= 1 << bit;
        Some(bit as usize / 8)
    }
}

/// Both sides' bowls, seen from the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub mine: Bowls,
    pub theirs: Bowls,
}

impl Board {
    /// The stones still in play.
    #[inline(always)]
    pub fn stones(self) -> u32 {
        (self.mine + self.theirs).total()
    }

    #[inline(always)]
    pub fn is_over(self) -> bool {
        self.mine.is_empty() | self.theirs.is_empty()
    }

    /// The mover's legal moves, counted from its own first bowl.
    #[inline(always)]
    pub fn moves(self) -> Occupied {
        self.mine.occupied()
    }

    #[inline(always)]
    #[must_use]
    pub fn flipped(self) -> Board {
        Board { mine: self.theirs, theirs: self.mine }
    }
}
