//! A bowl counted from its owner's first, which is how every search names a move.
//!
//! Outside the engine a move is the `usize` of a place on the board. [`Bowl::at`] and [`Bowl::place`]
//! are the only ways between the two.

use std::ops::{Index, IndexMut};

use super::PACKED_BOWLS;
use crate::rules::Position;

/// One of a side's bowls; the highest is next to its kalah. It indexes arrays directly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bowl(Below8);

/// The compiler knows the range, so indexing needs no bounds check and an `Option<Bowl>` is one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[rustfmt::skip]
enum Below8 { #[default] B0, B1, B2, B3, B4, B5, B6, B7 }

impl Bowl {
    #[inline(always)]
    pub(crate) const fn new(index: usize) -> Bowl {
        debug_assert!(index < PACKED_BOWLS);
        // This compiles to a mask.
        Bowl(match index % PACKED_BOWLS {
            0 => Below8::B0,
            1 => Below8::B1,
            2 => Below8::B2,
            3 => Below8::B3,
            4 => Below8::B4,
            5 => Below8::B5,
            6 => Below8::B6,
            _ => Below8::B7,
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

impl<T> Index<Bowl> for [T] {
    type Output = T;

    #[inline(always)]
    fn index(&self, bowl: Bowl) -> &T {
        &self[bowl.index()]
    }
}

impl<T> IndexMut<Bowl> for [T] {
    #[inline(always)]
    fn index_mut(&mut self, bowl: Bowl) -> &mut T {
        &mut self[bowl.index()]
    }
}
