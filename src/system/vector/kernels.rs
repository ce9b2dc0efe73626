//! The operations that have vector code, and their portable versions.

use super::operation::Operate;

/// The bytes that one shuffle reaches.
pub(super) const WINDOW: usize = 16;
pub(super) type Lanes = [u8; WINDOW];

/// The side of the square that [`Vector::transpose`] turns.
pub(crate) const TILE: usize = 16;
pub(crate) const SHORTEST_RUN: usize = 32;

/// What is done to a byte that is read; both wrap.
#[derive(Clone, Copy)]
pub(crate) enum Value {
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
pub(crate) trait Vector: Operate + Send + Sync {
    /// Runs `work` in a function compiled for this level. Only code inlined into it gains.
    #[inline]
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

    /// The sum of `max(a[i], 0)^2 * b[i] / 2^15`, wrapping, where the first product is rounded to 16 bits.
    /// `N` is a multiple of 32.
    #[inline(always)]
    fn squared_dot<const N: usize>(self, a: &[i16; N], b: &[i16; N]) -> i32 {
        a.iter().zip(b).fold(0, |sum: i32, (&a, &b)| {
            let a = i32::from(a.max(0));
            sum.wrapping_add(((a * i32::from(b) + (1 << 14)) >> 15) * a)
        })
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
pub(crate) struct Portable;

impl Operate for Portable {}
impl Vector for Portable {}
