//! All the moves of a board, each with what can be said of it without a search.

use crate::{
    eval::{
        STONE,
        features::{BatchFeatures, ValueNetwork},
    },
    rules::{Board, Bowl, Bowls, Gain, MAX_BOWLS, Rules, Sower},
    search::turn_bound::TurnBound,
    system::vector::{Batch, Vector},
    tables::Lookup,
};

/// The board after a move. Its values are the next mover's, in units of [`STONE`].
#[derive(Clone, Copy)]
pub(crate) struct Child {
    pub board: Board,
    /// What the move banks, in the same units.
    pub gain: Gain,
    pub lower: i32,
    pub upper: i32,
    pub evaluation: i32,
    /// How far a search is likely to move the evaluation.
    pub uncertainty: i32,
}

impl Child {
    /// The evaluation of the move, for the side that makes it.
    #[inline(always)]
    pub(crate) fn worth(&self) -> i32 {
        self.gain.plus(self.evaluation)
    }
}

/// By bowl, and seen from the next mover.
#[repr(C, align(64))]
pub(crate) struct Children {
    mine: [u64; MAX_BOWLS],
    theirs: [u64; MAX_BOWLS],
    /// The bytes are the stones in play, the next mover's, its turn bound, and one if the turn passed.
    counts: [u64; MAX_BOWLS],
    features: BatchFeatures,
    stones: u32,
}

/// All that it takes to make a [`Child`].
#[derive(Clone, Copy)]
pub(crate) struct Expander<'a, V> {
    pub vector: V,
    bowls: usize,
    sower: Sower,
    turn_bound: TurnBound,
    network: &'a ValueNetwork,
    table: Option<Lookup<'a>>,
}

impl<'a, V: Vector> Expander<'a, V> {
    pub(crate) fn new(vector: V, rules: Rules, network: &'a ValueNetwork, table: Option<Lookup<'a>>) -> Self {
        let (sower, turn_bound) = (Sower::new(rules), TurnBound::new(rules));
        Expander { vector, bowls: rules.bowls(), sower, turn_bound, network, table }
    }

    #[inline(always)]
    pub(crate) fn play_all(&self, board: Board) -> Children {
        let sown = self.sower.sow_all(self.vector, board);
        let (again, passed) = (sown.extra_turn, !sown.extra_turn);
        let (mine, theirs) =
            ((sown.mine & again) | (sown.theirs & passed), (sown.theirs & again) | (sown.mine & passed));
        let (own, sure_stones) = (mine.totals(), self.turn_bound.sure_stones(mine, theirs));
        let counts = (own + theirs.totals())
            | own.rotated_left(8)
            | sure_stones.rotated_left(16)
            | (passed & Batch::splat(self.vector, 1 << 24));
        Children {
            mine: mine.words,
            theirs: theirs.words,
            counts: counts.words,
            features: BatchFeatures::new(mine, theirs),
            stones: board.stones(),
        }
    }

    #[inline(always)]
    pub(crate) fn child(&self, children: &Children, bowl: Bowl) -> Child {
        let board = Board { mine: Bowls(children.mine[bowl]), theirs: Bowls(children.theirs[bowl]) };
        let [stones, own, sure, passed, ..] = children.counts[bowl].to_le_bytes();
        let gain = Gain { net: STONE * (children.stones as i32 - i32::from(stones)), passed: passed != 0 };
        let gain_of = |banked: u8| STONE * (2 * i32::from(banked) - i32::from(stones));
        let exactly =
            |value| Child { board, gain, lower: value, upper: value, evaluation: value, uncertainty: 0 };
        if own == 0 || own == stones {
            exactly(gain_of(own))
        } else if let Some(table) = self.table.filter(|table| u32::from(stones) <= table.stones) {
            exactly(STONE * table.gain_at(table.index.number(board)))
        } else {
            let (lower, upper) = (gain_of(sure), gain_of(stones));
            let sums = children.features.sums(self.network, self.bowls, bowl);
            let evaluation = self.network.gain(self.vector, &sums, stones.into()).max(lower).min(upper);
            let uncertainty = self.network.uncertainty(self.vector, &sums, stones.into());
            Child { board, gain, lower, upper, evaluation, uncertainty }
        }
    }
}
