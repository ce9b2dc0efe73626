//! A bowl counted from its owner's first, which is how every search names a move.
//!
//! Outside the engine a move is the `usize` of a place on the board. [`Bowl::at`] and [`Bowl::place`]
//! are the only ways between the two.

use std::ops::{Index, IndexMut};

use crate::rules::{MAX_BOWLS, Position};

/// One of a side's bowls; the highest is next to its kalah. It indexes arrays directly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bowl(Below16);

/// The compiler knows the range, so an `Option<Bowl>` is one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[rustfmt::skip]
enum Below16 { #[default] B0, B1, B2, B3, B4, B5, B6, B7, B8, B9, B10, B11, B12, B13, B14, B15 }

impl Bowl {
    #[inline(always)]
    #[rustfmt::skip]
    pub(crate) const fn new(index: usize) -> Bowl {
        use Below16::*;
        debug_assert!(index < MAX_BOWLS);
        // This compiles to a mask.
        Bowl(match index % MAX_BOWLS {
            0 => B0, 1 => B1, 2 => B2, 3 => B3, 4 => B4, 5 => B5, 6 => B6, 7 => B7,
            8 => B8, 9 => B9, 10 => B10, 11 => B11, 12 => B12, 13 => B13, 14 => B14, _ => B15,
        })
    }

    /// The mover's bowl at a place, if sowing it is legal.
    pub(crate) fn at(position: &Position, place: usize) -> Option<Bowl> {
        let index = place.checked_sub(position.bowls_of(position.mover()).start)?;
        (*position.side(position.mover()).get(index)? > 0).then(|| Bowl::new(index))
    }

    /// The place of this bowl of the mover's.
    pub(crate) fn place(self, position: &Position) -> usize {
        position.bowls_of(position.mover()).start + self.index()
    }

    /// The bowls of a side that has `bowls` of them, farthest from the kalah first.
    #[inline(always)]
    pub(crate) fn all(bowls: usize) -> impl DoubleEndedIterator<Item = Bowl> + Clone {
        (0..bowls).map(Bowl::new)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The other side's bowl that faces this one.
    #[inline(always)]
    pub(crate) fn opposite(self, bowls: usize) -> Bowl {
        Bowl::new(bowls - 1 - self.index())
    }
}

/// The length is a power of two, so a mask takes the place of a bounds check.
impl<T, const N: usize> Index<Bowl> for [T; N] {
    type Output = T;

    #[inline(always)]
    fn index(&self, bowl: Bowl) -> &T {
        debug_assert!(bowl.index() < N);
        &self[bowl.index() % N]
    }
}

impl<T, const N: usize> IndexMut<Bowl> for [T; N] {
    #[inline(always)]
    fn index_mut(&mut self, bowl: Bowl) -> &mut T {
        debug_assert!(bowl.index() < N);
        &mut self[bowl.index() % N]
    }
}
