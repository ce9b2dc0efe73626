//! A side of any position: sixteen bits for each of sixteen bowls.
//!
//! Each operation is a loop over all the bowls with no branch, which the compiler turns into vector instructions.

use std::{
    array,
    ops::{Add, Sub},
};

use super::{Bowl, Bowls, Rules, Width, sowing::Sowing, width::Occupied};
use crate::rules::MAX_BOWLS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct WideBowls([u16; MAX_BOWLS]);

impl WideBowls {
    pub(crate) fn from_counts(counts: &[u16]) -> WideBowls {
        WideBowls(array::from_fn(|bowl| counts.get(bowl).copied().unwrap_or(0)))
    }

    /// `count` is given each bowl's index and its stones.
    #[inline(always)]
    fn map(mut self, count: impl Fn(u16, u16) -> u16) -> WideBowls {
        for bowl in 0..MAX_BOWLS {
            self.0[bowl] = count(bowl as u16, self.0[bowl]);
        }
        self
    }

    #[inline(always)]
    fn zip(self, other: WideBowls, count: impl Fn(u16, u16) -> u16) -> WideBowls {
        self.map(
            #[inline(always)]
            |bowl, stones| count(stones, other.0[usize::from(bowl)]),
        )
    }
}

/// All ones if it holds.
#[inline(always)]
fn mask(holds: bool) -> u16 {
    u16::from(holds).wrapping_neg()
}

impl Width for WideBowls {
    const BOWLS: usize = MAX_BOWLS;
    type ByBowl<T: Copy> = [T; MAX_BOWLS];
    type Occupied = Occupied<1>;

    #[inline(always)]
    fn by_bowl<T: Copy>(value: T) -> [T; MAX_BOWLS] {
        [value; _]
    }

    #[inline(always)]
    fn only(bowl: Bowl, stones: u32) -> WideBowls {
        WideBowls::default().map(|at, _| stones as u16 & mask(at == bowl.index() as u16))
    }

    #[inline(always)]
    fn get(self, bowl: Bowl) -> u32 {
        self.0[bowl].into()
    }

    #[inline(always)]
    fn emptied(self, bowl: Bowl) -> WideBowls {
        self.map(|at, stones| stones & mask(at != bowl.index() as u16))
    }

    #[inline(always)]
    fn total(self) -> u32 {
        self.0.iter().fold(0, |sum: u16, &stones| sum.wrapping_add(stones)).into()
    }

    #[inline(always)]
    fn occupied(self) -> Occupied<1> {
        Occupied(self.map(|bowl, stones| 1 << bowl & mask(stones != 0)).total().into())
    }

    #[inline(always)]
    fn differing(self, other: WideBowls) -> Occupied<1> {
        self.zip(other, |a, b| a ^ b).occupied()
    }

    /// Each step is one-to-one, so two sides share a key about one time in 2^64.
    #[inline(always)]
    fn key(self) -> u64 {
        bytemuck::cast::<_, [u64; 4]>(self.0).into_iter().fold(0, |key, word| {
            let mixed = (key ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(29)
        })
    }

    #[inline(always)]
    fn narrowed(self) -> Bowls {
        Bowls(u64::from_le_bytes(array::from_fn(|bowl| self.0[bowl] as u8)))
    }

    fn widened(self) -> WideBowls {
        self
    }

    #[inline(always)]
    fn sowing(rules: Rules, bowl: Bowl, stones: u32) -> Sowing<WideBowls> {
        // The places are counted from the mover's first bowl, and go on past the end of a lap.
        let (bowls, from, stones) = (rules.bowls() as u16, bowl.index() as u16, stones as u16);
        let lap = 2 * bowls + 1;
        let (laps, end) = (stones / lap, from + stones % lap);
        let dropped = |place: u16| laps + u16::from((from < place) & (place <= end) | (place + lap <= end));
        let side = |first: u16| WideBowls::default().map(|at, _| dropped(first + at) & mask(at < bowls));
        let last = if end < lap { end } else { end - lap };
        let landing = Bowl::new(last.min(bowls - 1).into());
        Sowing {
            mine: side(0),
            theirs: side(bowls + 1),
            ends_at_home: last < bowls,
            landing,
            opposite: landing.opposite(bowls.into()),
            banked: dropped(bowls),
            extra_turn: last == bowls,
        }
    }
}

impl Add for WideBowls {
    type Output = WideBowls;

    #[inline(always)]
    fn add(self, other: WideBowls) -> WideBowls {
        self.zip(other, u16::wrapping_add)
    }
}

impl Sub for WideBowls {
    type Output = WideBowls;

    #[inline(always)]
    fn sub(self, other: WideBowls) -> WideBowls {
        self.zip(other, u16::wrapping_sub)
    }
}
