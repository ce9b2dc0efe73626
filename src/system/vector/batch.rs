//! Eight words that are worked on together, a byte at a time.

use std::ops::{Add, BitAnd, BitOr, Not};

use super::{LANES, Operation, Vector};

/// A word in each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Batch<V> {
    pub words: [u64; LANES],
    pub vector: V,
}

impl<V: Vector> Batch<V> {
    #[inline(always)]
    #[must_use]
    pub(crate) fn with(self, words: [u64; LANES]) -> Self {
        Batch { words, ..self }
    }

    /// The same word in every lane.
    #[inline(always)]
    pub(crate) fn splat(vector: V, word: u64) -> Self {
        Batch { words: vector.splat(word), vector }
    }

    /// Lane `i` has byte `i` of `word` in all its bytes.
    #[inline(always)]
    pub(crate) fn spread(vector: V, word: u64) -> Self {
        Batch::splat(vector, word).unary(Operation::Spread)
    }

    #[inline(always)]
    fn binary(self, operation: Operation, other: Self) -> Self {
        self.with(self.vector.operate(operation, self.words, other.words))
    }

    #[inline(always)]
    fn unary(self, operation: Operation) -> Self {
        self.binary(operation, self)
    }

    /// Subtracts, down to zero at most.
    #[inline(always)]
    pub(crate) fn less(self, other: Self) -> Self {
        self.binary(Operation::SaturatingSub, other)
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        self.binary(Operation::Min, other)
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        self.binary(Operation::Max, other)
    }

    /// All ones in the bytes that are equal, and zero in the others.
    #[inline(always)]
    pub(crate) fn equal(self, other: Self) -> Self {
        self.binary(Operation::Equal, other)
    }

    /// All ones in the bytes that are zero.
    #[inline(always)]
    pub(crate) fn zeros(self) -> Self {
        self.equal(Batch::splat(self.vector, 0))
    }

    /// Each word's bytes in the opposite order.
    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        self.unary(Operation::Reverse)
    }

    #[inline(always)]
    pub(crate) fn rotated_left(self, bits: u32) -> Self {
        self.unary(Operation::RotateLeft(bits))
    }

    /// The sum of each word's bytes, which must be below 256.
    #[inline(always)]
    pub(crate) fn totals(self) -> Self {
        self.unary(Operation::Total)
    }

    /// The largest of each word's bytes.
    #[inline(always)]
    pub(crate) fn largest(self) -> Self {
        let halves = self.max(self.unary(Operation::ShiftRight(32)));
        let quarters = halves.max(halves.unary(Operation::ShiftRight(16)));
        quarters.max(quarters.unary(Operation::ShiftRight(8))) & Batch::splat(self.vector, 0xff)
    }

    /// The entries of a table, where each word's bytes, clipped to `highest`, are the digits of an index.
    /// The lowest digit comes first.
    #[inline(always)]
    pub(crate) fn look_up(self, highest: [u8; 8], table: &[u64; 1 << 15]) -> Self {
        let digits = self.min(Batch::splat(self.vector, u64::from_le_bytes(highest)));
        let mut words = digits.unary(Operation::MixedRadix(highest)).words;
        // Plain loads are quicker than the instruction that gathers.
        for word in &mut words {
            *word = table[*word as usize % table.len()];
        }
        self.with(words)
    }

    /// A bit for each lane whose word is zero.
    #[inline(always)]
    pub(crate) fn zero_lanes(self) -> u8 {
        self.vector.zero_lanes(self.words)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $operation:ident) => {
        impl<V: Vector> $trait for Batch<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.binary(Operation::$operation, other)
            }
        }
    };
}

operator!(Add, add, Add);
operator!(BitAnd, bitand, And);
operator!(BitOr, bitor, Or);

impl<V: Vector> Not for Batch<V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.unary(Operation::Not)
    }
}
