//! Plays all the moves of a board at once, each in a lane of its own, for the searches that need them all.
//!
//! It takes the steps of [`Rules::play`](super::Rules::play), but tells no observer, and leaves out the sweep and
//! the turning of the board.

use std::{array, sync::OnceLock};

use super::{Board, PACKED_BOWLS, Rules};
use crate::{
    rules::Capture,
    system::vector::{Batch, EVERY_BYTE, LANES, Vector},
};

const _: () = assert!(LANES == PACKED_BOWLS);

/// By the bowl that is sown, and in each word by the bowl that is reached: the stones that fall before one falls
/// there. A bowl that the board lacks is never reached.
#[repr(align(64))]
struct Distances {
    mine: [u64; LANES],
    theirs: [u64; LANES],
    kalah: [u64; LANES],
    /// Covers all the mover's bowls but the one that is sown.
    unsown: [u64; LANES],
}

impl Distances {
    fn new(bowls: usize) -> Distances {
        let lap = 2 * bowls + 1;
        let table = |place: &dyn Fn(usize) -> Option<usize>| {
            let distance = |from, to| {
                place(to).map_or(u8::MAX, |place| ((place + PACKED_BOWLS * lap - from - 1) % lap) as u8)
            };
            array::from_fn(|from| u64::from_le_bytes(array::from_fn(|to| distance(from, to))))
        };
        Distances {
            mine: table(&|bowl| (bowl < bowls).then_some(bowl)),
            theirs: table(&|bowl| (bowl < bowls).then_some(bowls + 1 + bowl)),
            kalah: table(&|_| Some(bowls)),
            unsown: array::from_fn(|from| !(0xff << (8 * from))),
        }
    }
}

/// The board after each bowl's move, still seen from the side that made it.
pub(crate) struct Sown<V> {
    pub mine: Batch<V>,
    pub theirs: Batch<V>,
    /// All ones where the move earns another.
    pub extra_turn: Batch<V>,
    /// A bit for each bowl that holds stones. The other lanes mean nothing.
    pub legal: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Sower {
    distances: &'static Distances,
    /// In every byte, the stones of a lap.
    lap: u64,
    /// One in each bowl that the board has.
    ones: u64,
    /// All ones if a capture needs nothing opposite.
    always_captures: u64,
    /// The rotation that brings a reversed side back to the low bytes.
    turn: u32,
}

impl Sower {
    pub(crate) fn new(rules: Rules) -> Sower {
        static DISTANCES: [OnceLock<Distances>; PACKED_BOWLS] = [const { OnceLock::new() }; PACKED_BOWLS];
        let bowls = rules.bowls();
        Sower {
            distances: DISTANCES[bowls - 1].get_or_init(|| Distances::new(bowls)),
            lap: (2 * bowls as u64 + 1) * EVERY_BYTE,
            ones: EVERY_BYTE >> (8 * (PACKED_BOWLS - bowls)),
            always_captures: if rules.capture() == Capture::Empty { u64::MAX } else { 0 },
            turn: (8 * bowls as u32) % u64::BITS,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn sow_all<V: Vector>(&self, vector: V, board: Board) -> Sown<V> {
        let (lap, ones, one) = (
            Batch::splat(vector, self.lap),
            Batch::splat(vector, self.ones),
            Batch::splat(vector, EVERY_BYTE),
        );
        let mut hand = Batch::spread(vector, board.mine.0);
        let legal = !hand.zero_lanes();
        let mut mine = Batch::splat(vector, board.mine.0) & hand.with(self.distances.unsown);
        let mut theirs = Batch::splat(vector, board.theirs.0);
        while hand.less(lap).zero_lanes() != u8::MAX {
            let goes_round = !hand.less(lap).zeros();
            (mine, theirs, hand) =
                (mine + (goes_round & ones), theirs + (goes_round & ones), hand.less(goes_round & lap));
        }
        // The stones still in hand on coming to each place.
        let (at_mine, at_theirs) =
            (hand.less(hand.with(self.distances.mine)), hand.less(hand.with(self.distances.theirs)));
        (mine, theirs) = (mine + at_mine.min(one), theirs + at_theirs.min(one));

        let faces_lone_landing = self.facing(at_mine.equal(one) & mine.equal(one));
        let taken = faces_lone_landing & (!theirs.zeros() | Batch::splat(vector, self.always_captures));
        Sown {
            mine: mine & !self.facing(taken),
            theirs: theirs & !taken,
            extra_turn: hand.less(hand.with(self.distances.kalah)).equal(one),
            legal,
        }
    }

    /// Moves each byte to the bowl that faces its own.
    #[inline(always)]
    fn facing<V: Vector>(&self, bowls: Batch<V>) -> Batch<V> {
        bowls.reversed().rotated_left(self.turn)
    }
}
