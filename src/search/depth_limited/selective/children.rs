//! All the moves of a board, each with what can be said of it without a search.

use crate::{
    board::{Board, Bowl, Bowls, Gain, PACKED_BOWLS, Rules, Sower},
    eval::{
        STONE,
        features::{BatchFeatures, ValueNetwork},
    },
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
    mine: [u64; PACKED_BOWLS],
    theirs: [u64; PACKED_BOWLS],
    /// The bytes are the stones in play, the next mover's, its turn bound, and one if the turn passed.
    counts: [u64; PACKED_BOWLS],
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

/// Depths are in quarters of a move. What each move costs of them was tuned by matches.
pub(super) const MOVE: i32 = 4;

// These are in 256ths of a quarter, for each unit of what they weigh.
const BELOW_WINDOW: i32 = 30;
const ABOVE_WINDOW: i32 = 24;
const BEHIND_BEST: i32 = 11;
const LATE_AND_DEEP: i32 = 5;
const CERTAIN: i32 = 11;

/// The uncertainty of a typical board.
const USUAL_UNCERTAINTY: i32 = 20;
/// An uncertainty that is higher by more than this earns no more depth.
const MOST_EXCESS: i32 = 16;
/// The 256ths by which each unit of certainty widens the distance from the window.
const WIDENING: i32 = 10;
const LEAST_WIDTH: i32 = 64;

/// An extra turn is free.
#[inline(always)]
pub(super) fn cost(child: &Child) -> i32 {
    MOVE * i32::from(child.gain.passed)
}

/// How a move compares with the others of its board.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    /// It was best in an earlier search, which says more than its evaluation.
    pub is_hint: bool,
    /// The moves that are searched before it.
    pub rank: i32,
    /// How far its evaluation is below the highest.
    pub behind: i32,
}

/// The depth that a move loses at its first try. It is large where the evaluation is sure to be far from the window.
#[inline(always)]
pub(super) fn reduction(child: &Child, standing: Standing, depth: i32, (alpha, beta): (i32, i32)) -> i32 {
    let (worth, certainty) = (child.worth(), USUAL_UNCERTAINTY - child.uncertainty);
    let distance = BELOW_WINDOW * (alpha - worth).max(0) + ABOVE_WINDOW * (worth - beta).max(0);
    let width = (256 + WIDENING * certainty).max(LEAST_WIDTH);
    let by_worth =
        if standing.is_hint { 0 } else { ((distance * width) >> 8) + BEHIND_BEST * standing.behind };
    (by_worth + LATE_AND_DEEP * standing.rank.min(2) * depth + CERTAIN * certainty.max(-MOST_EXCESS)) >> 8
}
