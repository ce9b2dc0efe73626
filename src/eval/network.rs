//! A network with one hidden layer, whose inputs are a few active features out of many.
//!
//! A hidden unit passes on the square of its sum, or zero if that is negative.
//!
//! It runs on integers, so every vector level gives the same outputs. A weights file is little-endian
//! `i16`s: a row of the hidden layer for each feature, then one for each output.

use crate::system::vector::Vector;

/// A hidden unit's 1.0, an output weight's, and an output's.
pub(crate) const HIDDEN_SCALE: i32 = 1024;
pub(crate) const WEIGHT_SCALE: i32 = 8192;
pub(crate) const OUTPUT_SCALE: i32 = ((HIDDEN_SCALE * WEIGHT_SCALE) >> 15) * HIDDEN_SCALE;

/// The hidden layer before rectifying: the sum of the active features' rows. A row has the same form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Accumulator<const UNITS: usize>(pub [i16; UNITS]);

impl<const UNITS: usize> Accumulator<UNITS> {
    pub(crate) const ZERO: Self = Accumulator([0; UNITS]);

    #[inline(always)]
    pub(crate) fn add(&mut self, row: &Self) {
        // Short loops are unrolled, which keeps the sums in registers.
        for chunk in 0..UNITS / 32 {
            for unit in 32 * chunk..32 * chunk + 32 {
                self.0[unit] = self.0[unit].wrapping_add(row.0[unit]);
            }
        }
    }

    /// Swaps one active feature for another.
    #[inline(always)]
    pub(crate) fn replace(&mut self, old: &Self, new: &Self) {
        for unit in 0..UNITS {
            self.0[unit] = self.0[unit].wrapping_sub(old.0[unit]).wrapping_add(new.0[unit]);
        }
    }
}

pub(crate) struct Network<const UNITS: usize, const OUTPUTS: usize> {
    pub features: Box<[Accumulator<UNITS>]>,
    outputs: Box<[Accumulator<UNITS>; OUTPUTS]>,
}

impl<const UNITS: usize, const OUTPUTS: usize> Network<UNITS, OUTPUTS> {
    /// None if the file is for another shape.
    pub(crate) fn from_bytes(bytes: &[u8], features: usize) -> Option<Self> {
        let rows = |bytes: &[u8]| -> Box<[_]> {
            let row = |row: &[[u8; 2]; UNITS]| Accumulator(row.map(i16::from_le_bytes));
            bytes.as_chunks().0.as_chunks().0.iter().map(row).collect()
        };
        let (features, outputs) = bytes.split_at_checked(2 * UNITS * features)?;
        Some(Network { features: rows(features), outputs: rows(outputs).try_into().ok()? })
    }

    /// In units of [`OUTPUT_SCALE`].
    #[inline(always)]
    pub(crate) fn output(&self, vector: impl Vector, accumulator: &Accumulator<UNITS>, output: usize) -> i32 {
        vector.squared_dot(&accumulator.0, &self.outputs[output].0)
    }
}
