//! The operations on eight words at once, in portable code. [`Batch`](super::Batch) says what each one gives.

use std::array;

use bytemuck::cast;

pub(crate) const LANES: usize = 8;
pub(super) type Words = [u64; LANES];

pub(crate) const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Add,
    SaturatingSub,
    Min,
    Max,
    Equal,
    And,
    Or,
    // The rest ignore their second operand.
    Not,
    Spread,
    Reverse,
    RotateLeft(u32),
    ShiftRight(u32),
    Total,
    /// With the highest value of each digit. Only the low 15 bits of the number count.
    MixedRadix([u8; 8]),
}

pub(crate) trait Operate: Copy {
    #[inline(always)]
    fn splat(self, word: u64) -> Words {
        [word; LANES]
    }

    #[inline(always)]
    fn operate(self, operation: Operation, a: Words, b: Words) -> Words {
        match operation {
            Operation::Add => by_byte(a, b, u8::wrapping_add),
            Operation::SaturatingSub => by_byte(a, b, u8::saturating_sub),
            Operation::Min => by_byte(a, b, u8::min),
            Operation::Max => by_byte(a, b, u8::max),
            Operation::Equal => by_byte(a, b, |a, b| if a == b { u8::MAX } else { 0 }),
            Operation::And => by_byte(a, b, |a, b| a & b),
            Operation::Or => by_byte(a, b, |a, b| a | b),
            Operation::Not => a.map(|word| !word),
            Operation::Spread => array::from_fn(|lane| u64::from(a[lane].to_le_bytes()[lane]) * EVERY_BYTE),
            Operation::Reverse => a.map(u64::swap_bytes),
            Operation::RotateLeft(bits) => a.map(|word| word.rotate_left(bits)),
            Operation::ShiftRight(bits) => a.map(|word| word >> bits),
            Operation::Total => a.map(|word| word.wrapping_mul(EVERY_BYTE) >> 56),
            Operation::MixedRadix(highest) => a.map(|word| {
                let digits = word.to_le_bytes().into_iter().zip(highest).rev();
                digits.fold(0, |sum, (digit, highest)| sum * u64::from(highest + 1) + u64::from(digit))
            }),
        }
    }

    #[inline(always)]
    fn zero_lanes(self, words: Words) -> u8 {
        (0..LANES).fold(0, |bits, lane| bits | u8::from(words[lane] == 0) << lane)
    }
}

#[inline(always)]
fn by_byte(a: Words, b: Words, operate: impl Fn(u8, u8) -> u8) -> Words {
    let (mut a, b): ([u8; 64], [u8; 64]) = (cast(a), cast(b));
    for (a, b) in a.iter_mut().zip(b) {
        *a = operate(*a, b);
    }
    cast(a)
}
