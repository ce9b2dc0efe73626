//! The packed board that every search runs on.
//!
//! ```text
//! byte     7  6  5  4  3  2  1  0
//! mine     .  .  5  4  3  2  1  0     the mover's bowls; the highest is next to its kalah
//! theirs   .  .  5  4  3  2  1  0     the waiting side's, in its own sowing order
//! ```
//!
//! Kalahs stay out, so that positions which differ only in score share their results.

mod bowl;
mod delta;
mod sower;
mod sowing;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub(crate) use bowl::Bowl;
pub(crate) use delta::{Delta, Gain, Observer};
pub(crate) use sower::Sower;
pub(crate) use sowing::Rules;
pub use sowing::perft;

use crate::{rules::Position, system::vector::EVERY_BYTE};

/// The most bowls a side: one byte each in a 64-bit word.
pub(crate) const PACKED_BOWLS: usize = 8;
/// The most stones on a board, kalahs included: every sum of bowls fits a byte.
pub(crate) const PACKED_STONES: u32 = 240;

/// A board of a size that the engine does not take.
#[derive(Clone, Copy, Debug, thiserror::Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeError {
    /// It has this many bowls a side.
    #[error("the engine takes 1 to {PACKED_BOWLS} bowls a side, not {0}")]
    Bowls(usize),
    /// It holds this many stones, kalahs included.
    #[error("the engine takes at most {PACKED_STONES} stones, not {0}")]
    Stones(u64),
}

pub(crate) fn check_bowls(bowls: usize) -> Result<(), SizeError> {
    if (1..=PACKED_BOWLS).contains(&bowls) { Ok(()) } else { Err(SizeError::Bowls(bowls)) }
}

pub(crate) fn check_size(position: &Position) -> Result<(), SizeError> {
    check_bowls(position.bowls())?;
    if position.stones() <= PACKED_STONES { Ok(()) } else { Err(SizeError::Stones(position.stones().into())) }
}

/// The bowls of one side, a byte each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bowls(pub u64);

impl Bowls {
    pub(crate) const EMPTY: Bowls = Bowls(0);

    /// `stones` in one bowl and none elsewhere.
    #[inline(always)]
    pub(crate) const fn only(bowl: Bowl, stones: u32) -> Bowls {
        debug_assert!(stones <= 0xff);
        Bowls((stones as u64) << (8 * bowl.index()))
    }

    pub(crate) fn from_counts(counts: &[u8]) -> Bowls {
        let mut bytes = [0; PACKED_BOWLS];
        bytes[..counts.len()].copy_from_slice(counts);
        Bowls(u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(crate) fn counts(self) -> [u8; PACKED_BOWLS] {
        self.0.to_le_bytes()
    }

    #[inline(always)]
    pub(crate) fn get(self, bowl: Bowl) -> u32 {
        u32::from((self.0 >> (8 * bowl.index())) as u8)
    }

    #[inline(always)]
    #[must_use]
    pub(crate) fn emptied(self, bowl: Bowl) -> Bowls {
        Bowls(self.0 & !Bowls::only(bowl, 0xff).0)
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Byte `i` is the sum of bowls `0..=i`.
    #[inline(always)]
    pub(crate) fn prefix_sums(self) -> u64 {
        self.0.wrapping_mul(EVERY_BYTE)
    }

    #[inline(always)]
    pub(crate) fn total(self) -> u32 {
        (self.prefix_sums() >> 56) as u32
    }

    /// The bowls that hold stones, farthest from the kalah first.
    #[inline(always)]
    pub(crate) fn occupied(self) -> Occupied {
        const LOW_BITS: u64 = 0x7f * EVERY_BYTE;
        Occupied((((self.0 & LOW_BITS) + LOW_BITS) | self.0) & !LOW_BITS)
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

/// The top bit of each byte whose bowl is still to be yielded.
#[derive(Clone, Copy)]
pub(crate) struct Occupied(u64);

impl Iterator for Occupied {
    type Item = Bowl;

    #[inline(always)]
    fn next(&mut self) -> Option<Bowl> {
        if self.0 == 0 {
            return None;
        }
        let bowl = self.0.trailing_zeros() as usize / 8;
        self.0 &= self.0 - 1;
        Some(Bowl::new(bowl))
    }

    #[inline(always)]
    fn count(self) -> usize {
        Bowls(self.0 >> 7).total() as usize
    }
}

impl DoubleEndedIterator for Occupied {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Bowl> {
        let bit = self.0.checked_ilog2()?;
        self.0 ^= 1 << bit;
        Some(Bowl::new(bit as usize / 8))
    }
}

/// Both sides' bowls, seen from the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board {
    pub mine: Bowls,
    pub theirs: Bowls,
}

impl Board {
    /// The bowls of a position that has passed [`check_size`].
    pub(crate) fn of(position: &Position) -> Board {
        assert_eq!(check_size(position), Ok(()));
        let pack =
            |side| Bowls(position.side(side).iter().rfold(0, |word, &count| word << 8 | u64::from(count)));
        Board { mine: pack(position.mover()), theirs: pack(position.mover().other()) }
    }

    /// The stones still in play.
    #[inline(always)]
    pub(crate) fn stones(self) -> u32 {
        (self.mine + self.theirs).total()
    }

    #[inline(always)]
    pub(crate) fn is_over(self) -> bool {
        self.mine.is_empty() | self.theirs.is_empty()
    }

    /// The mover's legal moves.
    #[inline(always)]
    pub(crate) fn moves(self) -> Occupied {
        self.mine.occupied()
    }

    #[inline(always)]
    #[must_use]
    pub(crate) fn flipped(self) -> Board {
        Board { mine: self.theirs, theirs: self.mine }
    }
}
