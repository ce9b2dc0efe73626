//! A bowl counted from its owner's first, which is how every search names a move.
//!
//! Outside the engine a move is the `usize` of a place on the board. `Position::own_bowl` and
//! `Position::place_of` are the only ways between the two.

use std::ops::{Index, IndexMut};

/// The most bowls a side: one byte each in a 64-bit word.
pub const MAX_BOWLS: usize = 8;

/// One of a side's bowls; the highest is next to its kalah. It indexes arrays directly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bowl(Below8);

/// The compiler knows the range, so indexing needs no bounds check and an `Option<Bowl>` is one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[rustfmt::skip]
enum Below8 { #[default] B0, B1, B2, B3, B4, B5, B6, B7 }

impl Bowl {
    #[inline(always)]
    pub const fn new(index: usize) -> Bowl {
        debug_assert!(index < MAX_BOWLS);
        // This compiles to a mask.
        Bowl(match index % MAX_BOWLS {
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

    /// The bowls of a side that has `bowls` of them, farthest from the kalah first.
    #[inline(always)]
    pub fn all(bowls: usize) -> impl DoubleEndedIterator<Item = Bowl> + Clone {
        (0..bowls).map(Bowl::new)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The other side's bowl that faces this one.
    #[inline(always)]
    pub fn opposite(self, bowls: usize) -> Bowl {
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
