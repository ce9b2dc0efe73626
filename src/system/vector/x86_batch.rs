//! The operations on eight words at once: in one register of AVX-512, or in two of AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{
    operation::{EVERY_BYTE, Operate, Operation, Words},
    x86::{Avx2, Avx512},
};

/// A shuffle picks among the sixteen bytes of two lanes.
const SPREAD: Words = [
    0,
    EVERY_BYTE,
    2 * EVERY_BYTE,
    3 * EVERY_BYTE,
    4 * EVERY_BYTE,
    5 * EVERY_BYTE,
    6 * EVERY_BYTE,
    7 * EVERY_BYTE,
];
const REVERSE: [i64; 2] = [0x0001_0203_0405_0607, 0x0809_0a0b_0c0d_0e0f];

/// The weights that join neighbouring digits, and those that join neighbouring pairs of them.
#[inline(always)]
fn radix_weights(highest: [u8; 8]) -> (i64, i64) {
    let radix = highest.map(|highest| i64::from(highest) + 1);
    let [first, second, third] = [radix[0] * radix[1], radix[2] * radix[3], radix[4] * radix[5]];
    (
        0x0001_0001_0001_0001 | radix[0] << 8 | radix[2] << 24 | radix[4] << 40 | radix[6] << 56,
        1 | first << 16 | (first * second) << 32 | (first * second * third) << 48,
    )
}

impl Operate for Avx512 {
    #[inline(always)]
    fn splat(self, word: u64) -> Words {
        // SAFETY: `self` proves AVX-512.
        cast(unsafe { _mm512_set1_epi64(word as i64) })
    }

    #[inline(always)]
    fn operate(self, operation: Operation, a: Words, b: Words) -> Words {
        let (a, b) = (cast(a), cast(b));
        // SAFETY: `self` proves AVX-512.
        cast(unsafe {
            match operation {
                Operation::Add => _mm512_add_epi8(a, b),
                Operation::SaturatingSub => _mm512_subs_epu8(a, b),
                Operation::Min => _mm512_min_epu8(a, b),
                Operation::Max => _mm512_max_epu8(a, b),
                Operation::Equal => _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)),
                Operation::And => _mm512_and_si512(a, b),
                Operation::Or => _mm512_or_si512(a, b),
                Operation::Not => _mm512_xor_si512(a, _mm512_set1_epi8(-1)),
                Operation::Spread => _mm512_shuffle_epi8(a, cast(SPREAD)),
                Operation::Reverse => _mm512_shuffle_epi8(a, cast([REVERSE; 4])),
                Operation::RotateLeft(bits) => _mm512_rolv_epi64(a, _mm512_set1_epi64(bits.into())),
                Operation::ShiftRight(bits) => _mm512_srlv_epi64(a, _mm512_set1_epi64(bits.into())),
                Operation::Total => _mm512_sad_epu8(a, _mm512_setzero_si512()),
                Operation::MixedRadix(highest) => {
                    let (of_digits, of_pairs) = radix_weights(highest);
                    let pairs = _mm512_maddubs_epi16(a, _mm512_set1_epi64(of_digits));
                    let halves = _mm512_madd_epi16(pairs, _mm512_set1_epi64(of_pairs));
                    _mm512_add_epi32(halves, _mm512_srli_epi64::<32>(halves))
                }
            }
        })
    }

    #[inline(always)]
    fn zero_lanes(self, words: Words) -> u8 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_testn_epi64_mask(cast(words), cast(words)) }
    }
}

impl Avx2 {
    /// `spread` is this half's part of [`SPREAD`].
    #[inline(always)]
    fn operate_on_half(self, operation: Operation, a: __m256i, b: __m256i, spread: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            match operation {
                Operation::Add => _mm256_add_epi8(a, b),
                Operation::SaturatingSub => _mm256_subs_epu8(a, b),
                Operation::Min => _mm256_min_epu8(a, b),
                Operation::Max => _mm256_max_epu8(a, b),
                Operation::Equal => _mm256_cmpeq_epi8(a, b),
                Operation::And => _mm256_and_si256(a, b),
                Operation::Or => _mm256_or_si256(a, b),
                Operation::Not => _mm256_xor_si256(a, _mm256_set1_epi8(-1)),
                Operation::Spread => _mm256_shuffle_epi8(a, spread),
                Operation::Reverse => _mm256_shuffle_epi8(a, cast([REVERSE; 2])),
                Operation::RotateLeft(bits) => _mm256_or_si256(
                    _mm256_sllv_epi64(a, _mm256_set1_epi64x(bits.into())),
                    _mm256_srlv_epi64(a, _mm256_set1_epi64x((u64::BITS - bits).into())),
                ),
                Operation::ShiftRight(bits) => _mm256_srlv_epi64(a, _mm256_set1_epi64x(bits.into())),
                Operation::Total => _mm256_sad_epu8(a, _mm256_setzero_si256()),
                Operation::MixedRadix(highest) => {
                    let (of_digits, of_pairs) = radix_weights(highest);
                    let pairs = _mm256_maddubs_epi16(a, _mm256_set1_epi64x(of_digits));
                    let halves = _mm256_madd_epi16(pairs, _mm256_set1_epi64x(of_pairs));
                    _mm256_add_epi32(halves, _mm256_srli_epi64::<32>(halves))
                }
            }
        }
    }
}

impl Operate for Avx2 {
    #[inline(always)]
    fn splat(self, word: u64) -> Words {
        // SAFETY: `self` proves AVX2.
        cast([unsafe { _mm256_set1_epi64x(word as i64) }; 2])
    }

    #[inline(always)]
    fn operate(self, operation: Operation, a: Words, b: Words) -> Words {
        let (a, b, spread): ([__m256i; 2], [__m256i; 2], [__m256i; 2]) = (cast(a), cast(b), cast(SPREAD));
        cast([
            self.operate_on_half(operation, a[0], b[0], spread[0]),
            self.operate_on_half(operation, a[1], b[1], spread[1]),
        ])
    }

    #[inline(always)]
    fn zero_lanes(self, words: Words) -> u8 {
        let [low, high]: [__m256i; 2] = cast(words);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (low, high) = (
                _mm256_cmpeq_epi64(low, _mm256_setzero_si256()),
                _mm256_cmpeq_epi64(high, _mm256_setzero_si256()),
            );
            (_mm256_movemask_pd(cast(low)) | _mm256_movemask_pd(cast(high)) << 4) as u8
        }
    }
}
