//! Vector instructions, chosen at run time. Every level computes exactly what the portable one does.

mod windows;
#[cfg(target_arch = "x86_64")]
mod x86;

use windows::Lanes;
pub use windows::{Rows, Windows};

/// The side of the square that [`Vector::transpose`] turns.
pub const TILE: usize = 16;
pub const SHORTEST_RUN: usize = 32;

/// What is done to a byte that is read; both wrap.
#[derive(Clone, Copy)]
pub enum Value {
    AddedTo(u8),
    TakenFrom(u8),
}

impl Value {
    #[inline(always)]
    fn of(self, byte: u8) -> u8 {
        match self {
            Value::AddedTo(base) => base.wrapping_add(byte),
            Value::TakenFrom(base) => base.wrapping_sub(byte),
        }
    }
}

/// A level of vector instructions. Holding a value proves that this processor has it.
pub trait Vector: Copy + Send + Sync {
    /// Runs `work` in a function compiled for this level. Only code inlined into it gains.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// `to[i] = max(to[i], value(from[i]))`, for equal slices of at least [`SHORTEST_RUN`].
    #[inline(always)]
    fn raise_run(self, to: &mut [u8], from: &[u8], value: Value) {
        for (to, &from) in to.iter_mut().zip(from) {
            *to = value.of(from).max(*to);
        }
    }

    /// `to[i] = max(to[i], value(from[lanes[i]]))`, except where the lane has its top bit set.
    #[inline(always)]
    fn raise_window(self, to: &mut Lanes, from: &Lanes, lanes: &Lanes, value: Value) {
        for (to, &lane) in to.iter_mut().zip(lanes) {
            *to = from.get(usize::from(lane)).map_or(0, |&from| value.of(from)).max(*to);
        }
    }

    /// The sum of `max(a[i], 0) * b[i]`, wrapping. `N` is a multiple of sixteen.
    #[inline(always)]
    fn rectified_dot<const N: usize>(self, a: &[i16; N], b: &[i16; N]) -> i32 {
        a.iter().zip(b).fold(0, |sum: i32, (&a, &b)| sum.wrapping_add(i32::from(a.max(0)) * i32::from(b)))
    }

    /// Copies the square at the start of `from` to the start of `to`, rows for columns.
    #[inline(always)]
    fn transpose(self, from: &[u8], from_stride: usize, to: &mut [u8], to_stride: usize) {
        for column in 0..TILE {
            for (row, cell) in to[column * to_stride..][..TILE].iter_mut().enumerate() {
                *cell = from[row * from_stride + column];
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Vector for Portable {}

/// One of the levels that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Level {
    /// Every level that runs here, narrowest first.
    pub fn available() -> Vec<Level> {
        let levels = [
            Some(Level::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Level::Avx512),
        ];
        levels.into_iter().flatten().collect()
    }

    pub fn widest() -> Level {
        Level::available().pop().unwrap_or(Level::Portable(Portable))
    }

    pub fn name(self) -> &'static str {
        match self {
            Level::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
        }
    }
}

/// Evaluates `$body` with `$vector` bound to the [`Vector`] of a [`Level`].
macro_rules! with_vector {
    ($level:expr, $vector:ident => $body:expr) => {
        match $level {
            $crate::system::vector::Level::Portable($vector) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::system::vector::Level::Avx2($vector) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::system::vector::Level::Avx512($vector) => $body,
        }
    };
}
pub(crate) use with_vector;
