//! NEON, which every 64-bit Arm processor has. Eight words take four of its registers.

use std::{arch::aarch64::*, array};

use bytemuck::cast;

use super::{
    kernels::{Lanes, TILE, Value, Vector},
    operation::{EVERY_BYTE, Operate, Operation, Words},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

impl Vector for Neon {
    #[inline(always)]
    fn raise_run(self, to: &mut [u8], from: &[u8], value: Value) {
        // SAFETY: this module is compiled only where NEON is part of the target.
        unsafe { raise_run(to, from, value) }
    }

    #[inline(always)]
    fn raise_window(self, to: &mut Lanes, from: &Lanes, lanes: &Lanes, value: Value) {
        // SAFETY: as above. A lane with its top bit set is out of range, and so reads zero.
        *to = cast(unsafe { vmaxq_u8(cast(*to), vqtbl1q_u8(values(*from, value), cast(*lanes))) });
    }

    #[inline(always)]
    fn squared_dot<const N: usize>(self, a: &[i16; N], b: &[i16; N]) -> i32 {
        // SAFETY: as above.
        unsafe { squared_dot(a, b) }
    }

    #[inline(always)]
    fn transpose(self, from: &[u8], from_stride: usize, to: &mut [u8], to_stride: usize) {
        // SAFETY: as above.
        unsafe { transpose(from, from_stride, to, to_stride) }
    }
}

impl Operate for Neon {
    #[inline(always)]
    fn operate(self, operation: Operation, a: Words, b: Words) -> Words {
        let (a, b): ([uint8x16_t; 4], [uint8x16_t; 4]) = (cast(a), cast(b));
        // SAFETY: as above.
        cast(unsafe {
            [
                operate(operation, a[0], b[0], 0),
                operate(operation, a[1], b[1], 2),
                operate(operation, a[2], b[2], 4),
                operate(operation, a[3], b[3], 6),
            ]
        })
    }

    #[inline(always)]
    fn zero_lanes(self, words: Words) -> u8 {
        // SAFETY: as above.
        unsafe { zero_lanes(cast(words)) }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn values(from: Lanes, value: Value) -> uint8x16_t {
    match value {
        Value::AddedTo(base) => vaddq_u8(vdupq_n_u8(base), cast(from)),
        Value::TakenFrom(base) => vsubq_u8(vdupq_n_u8(base), cast(from)),
    }
}

/// A maximum may be taken twice, so a last pair of vectors that overlaps the one before leaves no tail.
#[inline]
#[target_feature(enable = "neon")]
fn raise_run(to: &mut [u8], from: &[u8], value: Value) {
    let raised = |to: [u8; 32], from: [u8; 32]| -> [u8; 32] {
        let ([low, high], from): ([uint8x16_t; 2], [Lanes; 2]) = (cast(to), cast(from));
        cast([vmaxq_u8(low, values(from[0], value)), vmaxq_u8(high, values(from[1], value))])
    };
    let last = raised(*to.last_chunk().expect("two vectors"), *from.last_chunk().expect("two vectors"));
    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *to = raised(*to, *from);
    }
    *to.last_chunk_mut().expect("two vectors") = last;
}

#[inline]
#[target_feature(enable = "neon")]
fn squared_dot<const N: usize>(a: &[i16; N], b: &[i16; N]) -> i32 {
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for (&a, &b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        let a = vmaxq_s16(cast(a), vdupq_n_s16(0));
        let weighted = vqrdmulhq_s16(a, cast(b));
        low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(a));
        high = vmlal_high_s16(high, weighted, a);
    }
    vaddvq_s32(vaddq_s32(low, high))
}

/// Four rounds of interleaving rows `i` and `i + 8` turn the square.
#[inline]
#[target_feature(enable = "neon")]
fn transpose(from: &[u8], from_stride: usize, to: &mut [u8], to_stride: usize) {
    let mut rows: [uint8x16_t; TILE] = array::from_fn(|row| {
        cast::<Lanes, _>(*from[row * from_stride..].first_chunk().expect("a whole row"))
    });
    for _ in 0..4 {
        let before = rows;
        for i in 0..TILE / 2 {
            rows[2 * i] = vzip1q_u8(before[i], before[i + 8]);
            rows[2 * i + 1] = vzip2q_u8(before[i], before[i + 8]);
        }
    }
    for (column, entries) in rows.into_iter().enumerate() {
        *to[column * to_stride..].first_chunk_mut().expect("a whole row") = cast::<_, Lanes>(entries);
    }
}

/// On lanes `first` and `first + 1`.
#[inline]
#[target_feature(enable = "neon")]
fn operate(operation: Operation, a: uint8x16_t, b: uint8x16_t, first: u64) -> uint8x16_t {
    let shifted_left = |bits: i64| cast(vshlq_u64(cast(a), vdupq_n_s64(bits)));
    let sum_of_pairs = |pairs: uint16x8_t| cast(vpaddlq_u32(vpaddlq_u16(pairs)));
    match operation {
        Operation::Add => vaddq_u8(a, b),
        Operation::SaturatingSub => vqsubq_u8(a, b),
        Operation::Min => vminq_u8(a, b),
        Operation::Max => vmaxq_u8(a, b),
        Operation::Equal => vceqq_u8(a, b),
        Operation::And => vandq_u8(a, b),
        Operation::Or => vorrq_u8(a, b),
        Operation::Not => vmvnq_u8(a),
        Operation::Spread => vqtbl1q_u8(a, cast([first * EVERY_BYTE, (8 + first + 1) * EVERY_BYTE])),
        Operation::Reverse => vrev64q_u8(a),
        Operation::RotateLeft(bits) => {
            vorrq_u8(shifted_left(bits.into()), shifted_left(i64::from(bits) - 64))
        }
        Operation::ShiftRight(bits) => shifted_left(-i64::from(bits)),
        Operation::Total => sum_of_pairs(vpaddlq_u8(a)),
        Operation::MixedRadix(highest) => {
            let weight =
                |digit: usize| highest[..digit].iter().fold(1u16, |weight, &it| weight * (u16::from(it) + 1));
            let weights =
                |odd: usize| cast([[weight(odd), weight(2 + odd), weight(4 + odd), weight(6 + odd)]; 2]);
            let (even, odd) = (vandq_u16(cast(a), vdupq_n_u16(0xff)), vshrq_n_u16::<8>(cast(a)));
            sum_of_pairs(vmlaq_u16(vmulq_u16(even, weights(0)), odd, weights(1)))
        }
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn zero_lanes([a, b, c, d]: [uint64x2_t; 4]) -> u8 {
    let halves = |low, high| cast(vuzp1q_u32(cast(vceqzq_u64(low)), cast(vceqzq_u64(high))));
    let masks = vuzp1q_u16(halves(a, b), halves(c, d));
    vaddvq_u16(vandq_u16(masks, cast([1u16, 2, 4, 8, 16, 32, 64, 128]))) as u8
}
