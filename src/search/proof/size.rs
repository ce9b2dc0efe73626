//! The size of a proof, on a scale of logarithms.

/// The logarithm of a number of nodes, in units of [`BIT`].
pub(crate) type Size = i32;
/// What doubling the nodes adds to a [`Size`].
pub(crate) const BIT: Size = 256;
pub(super) const LARGEST: Size = 60 * BIT;

const FLOAT_BITS_A_UNIT: i32 = (1 << (f32::MANTISSA_DIGITS - 1)) / BIT;

/// Straight between powers of two, so that it needs no library and is the same on every machine.
#[inline(always)]
pub(crate) fn nodes_of(size: Size) -> f32 {
    f32::from_bits(1f32.to_bits().wrapping_add_signed(size * FLOAT_BITS_A_UNIT))
}

/// The inverse of [`nodes_of`].
#[inline(always)]
pub(super) fn size_of_nodes(nodes: f32) -> Size {
    (nodes.to_bits() as i32 - 1f32.to_bits() as i32) / FLOAT_BITS_A_UNIT
}

/// The size that stands for no proof at all: a little above that of the hardest proofs of a board so many
/// stones above the endgame table.
#[inline(always)]
pub(super) fn ceiling(bowls: usize, height: u32) -> Size {
    (7 * BIT + BIT / 10 * (bowls as u32 * height) as i32).min(LARGEST)
}
