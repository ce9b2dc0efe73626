//! AVX2 and AVX-512. The wider level differs in its squared products, and in what the compiler makes of plain loops.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::kernels::{Lanes, TILE, Value, Vector};

macro_rules! level {
    ($name:ident, $squared_dot:ident, $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(crate) fn detect() -> Option<$name> {
                ($(is_x86_feature_detected!($feature))&&+).then_some($name(()))
            }
        }

        impl Vector for $name {
            #[inline(always)]
            fn enter<R>(self, work: impl FnOnce() -> R) -> R {
                #[target_feature($(enable = $feature),+)]
                fn widened<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` exists only where these features were detected.
                unsafe { widened(work) }
            }

            #[inline(always)]
            fn raise_run(self, to: &mut [u8], from: &[u8], value: Value) {
                // SAFETY: `self` proves AVX2.
                unsafe { raise_run(to, from, value) }
            }

            #[inline(always)]
            fn raise_window(self, to: &mut Lanes, from: &Lanes, lanes: &Lanes, value: Value) {
                // SAFETY: `self` proves AVX2.
                unsafe { raise_window(to, from, lanes, value) }
            }

            #[inline(always)]
            fn squared_dot<const N: usize>(self, a: &[i16; N], b: &[i16; N]) -> i32 {
                // SAFETY: `self` proves the features that its own kernel needs.
                unsafe { $squared_dot(a, b) }
            }

            #[inline(always)]
            fn transpose(self, from: &[u8], from_stride: usize, to: &mut [u8], to_stride: usize) {
                // SAFETY: `self` proves AVX2.
                unsafe { transpose(from, from_stride, to, to_stride) }
            }
        }
    };
}

level!(Avx2, squared_dot_avx2, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
level!(
    Avx512,
    squared_dot_avx512,
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt",
    "avx512f",
    "avx512bw",
    "avx512vl"
);

/// A maximum may be taken twice, so a last vector that overlaps the one before leaves no tail. Runs are not
/// aligned, and wider vectors, which would always straddle a cache line, are slower.
#[inline]
#[target_feature(enable = "avx2")]
fn raise_run(to: &mut [u8], from: &[u8], value: Value) {
    let raised = |to: [u8; 32], from: [u8; 32]| -> [u8; 32] {
        let value = match value {
            Value::AddedTo(base) => _mm256_add_epi8(_mm256_set1_epi8(base as i8), cast(from)),
            Value::TakenFrom(base) => _mm256_sub_epi8(_mm256_set1_epi8(base as i8), cast(from)),
        };
        cast(_mm256_max_epu8(cast(to), value))
    };
    let last = raised(*to.last_chunk().expect("a whole vector"), *from.last_chunk().expect("a whole vector"));
    for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *to = raised(*to, *from);
    }
    *to.last_chunk_mut().expect("a whole vector") = last;
}

#[inline]
#[target_feature(enable = "avx2")]
fn raise_window(to: &mut Lanes, from: &Lanes, lanes: &Lanes, value: Value) {
    let values = match value {
        Value::AddedTo(base) => _mm_add_epi8(_mm_set1_epi8(base as i8), cast(*from)),
        Value::TakenFrom(base) => _mm_sub_epi8(_mm_set1_epi8(base as i8), cast(*from)),
    };
    *to = cast(_mm_max_epu8(cast(*to), _mm_shuffle_epi8(values, cast(*lanes))));
}

#[inline]
#[target_feature(enable = "avx2")]
fn squared_dot_avx2<const N: usize>(a: &[i16; N], b: &[i16; N]) -> i32 {
    let zero = _mm256_setzero_si256();
    let mut sums = zero;
    for (&a, &b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        let a = _mm256_max_epi16(cast(a), zero);
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mulhrs_epi16(a, cast(b)), a));
    }
    total(sums)
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn squared_dot_avx512<const N: usize>(a: &[i16; N], b: &[i16; N]) -> i32 {
    let zero = _mm512_setzero_si512();
    let mut sums = zero;
    for (&a, &b) in a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0) {
        let a = _mm512_max_epi16(cast(a), zero);
        sums = _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mulhrs_epi16(a, cast(b)), a));
    }
    _mm512_reduce_add_epi32(sums)
}

#[inline]
#[target_feature(enable = "avx2")]
fn total(sums: __m256i) -> i32 {
    let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
    let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b11_10>(four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
}

/// Rows `i` and `i + 8` share a register, so three rounds of interleaving and one swap turn the square.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose(from: &[u8], from_stride: usize, to: &mut [u8], to_stride: usize) {
    let fits = |len: usize, stride: usize| stride <= len && (TILE - 1) * stride + TILE <= len;
    assert!(fits(from.len(), from_stride) && fits(to.len(), to_stride));
    let (from, to) = (from.as_ptr(), to.as_mut_ptr());
    let mut rows = [_mm256_setzero_si256(); 8];
    for (i, pair) in rows.iter_mut().enumerate() {
        // SAFETY: the assertion puts all sixteen rows inside `from`.
        *pair = unsafe {
            _mm256_loadu2_m128i(from.add((i + 8) * from_stride).cast(), from.add(i * from_stride).cast())
        };
    }
    for _ in 0..3 {
        let before = rows;
        for i in 0..4 {
            rows[2 * i] = _mm256_unpacklo_epi8(before[i], before[i + 4]);
            rows[2 * i + 1] = _mm256_unpackhi_epi8(before[i], before[i + 4]);
        }
    }
    for (i, halves) in rows.into_iter().enumerate() {
        let columns = _mm256_permute4x64_epi64::<0b11_01_10_00>(halves);
        // SAFETY: the assertion puts all sixteen rows inside `to`.
        unsafe {
            _mm256_storeu2_m128i(
                to.add((2 * i + 1) * to_stride).cast(),
                to.add(2 * i * to_stride).cast(),
                columns,
            )
        };
    }
}
