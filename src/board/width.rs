//! What a search needs of one side's bowls, however they are packed.

use std::{
    fmt::Debug,
    ops::{Add, IndexMut, Sub},
};

use super::{Bowl, Bowls, Rules, WideBowls, sowing::Sowing};

pub(crate) trait Width:
    Copy + Debug + Default + Eq + Add<Output = Self> + Sub<Output = Self> + Send + Sync
{
    /// The most bowls.
    const BOWLS: usize;
    /// An array with a place for each.
    type ByBowl<T: Copy>: Copy + IndexMut<Bowl, Output = T> + AsRef<[T]>;
    type Occupied: DoubleEndedIterator<Item = Bowl> + Copy;

    fn by_bowl<T: Copy>(value: T) -> Self::ByBowl<T>;

    /// `stones` in one bowl and none elsewhere.
    fn only(bowl: Bowl, stones: u32) -> Self;

    fn get(self, bowl: Bowl) -> u32;

    #[must_use]
    fn emptied(self, bowl: Bowl) -> Self;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::default()
    }

    fn total(self) -> u32;

    /// The bowls that hold stones, farthest from the kalah first.
    fn occupied(self) -> Self::Occupied;

    /// The bowls whose counts are not those of `other`.
    fn differing(self, other: Self) -> Self::Occupied;

    /// The side itself if it fits a word, and otherwise a hash of it.
    fn key(self) -> u64;

    fn narrowed(self) -> Bowls;

    fn widened(self) -> WideBowls;

    fn sowing(rules: Rules, bowl: Bowl, stones: u32) -> Sowing<Self>;
}

/// A set of bowls: one bit of every `SPACING` for each that is still to be yielded.
#[derive(Clone, Copy)]
pub(crate) struct Occupied<const SPACING: usize>(pub(super) u64);

impl<const SPACING: usize> Iterator for Occupied<SPACING> {
    type Item = Bowl;

    #[inline(always)]
    fn next(&mut self) -> Option<Bowl> {
        if self.0 == 0 {
            return None;
        }
        let bowl = self.0.trailing_zeros() as usize / SPACING;
        self.0 &= self.0 - 1;
        Some(Bowl::new(bowl))
    }

    #[inline(always)]
    fn count(self) -> usize {
        // Portable code has no instruction that counts bits.
        (if SPACING == 8 { Bowls(self.0 >> 7).total() } else { self.0.count_ones() }) as usize
    }
}

impl<const SPACING: usize> DoubleEndedIterator for Occupied<SPACING> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Bowl> {
        let bit = self.0.checked_ilog2()?;
        self.0 ^= 1 << bit;
        Some(Bowl::new(bit as usize / SPACING))
    }
}
