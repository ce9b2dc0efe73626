//! All the moves of a board, each with what can be said of it without a search.

use crate::{
    board::{Board, Bowl, Bowls, Gain, PACKED_BOWLS, Rules, Sower, WideBoard, WideBowls, Width},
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
pub(crate) struct Child<W> {
    pub board: Board<W>,
    /// What the move banks, in the same units.
    pub gain: Gain,
    pub lower: i32,
    pub upper: i32,
    pub evaluation: i32,
    /// How far a search is likely to move the evaluation.
    pub uncertainty: i32,
}

impl<W> Child<W> {
    /// The evaluation of the move, for the side that makes it.
    #[inline(always)]
    pub(crate) fn worth(&self) -> i32 {
        self.gain.plus(self.evaluation)
    }
}

/// Makes the children of boards of one width.
pub(crate) trait Expand {
    type Width: Width;
    /// The work that a board's moves share.
    type Played;

    fn play_all(&self, board: Board<Self::Width>) -> Self::Played;

    fn child(&self, played: &Self::Played, bowl: Bowl) -> Child<Self::Width>;
}

/// A width, with the way to make its children.
pub(crate) trait Expandable: Width {
    fn expander<'a>(
        vector: impl Vector,
        rules: Rules,
        network: &'a ValueNetwork,
        table: Option<Lookup<'a>>,
    ) -> impl Expand<Width = Self>;
}

impl Expandable for Bowls {
    fn expander<'a>(
        vector: impl Vector,
        rules: Rules,
        network: &'a ValueNetwork,
        table: Option<Lookup<'a>>,
    ) -> impl Expand<Width = Bowls> {
        InLanes { vector, sower: Sower::new(rules), turn_bound: TurnBound::new(rules), network, table }
    }
}

impl Expandable for WideBowls {
    fn expander<'a>(
        vector: impl Vector,
        rules: Rules,
        network: &'a ValueNetwork,
        _: Option<Lookup<'a>>,
    ) -> impl Expand<Width = WideBowls> {
        OneByOne { vector, rules, network }
    }
}

/// A wide side fills a vector by itself.
struct OneByOne<'a, V> {
    vector: V,
    rules: Rules,
    network: &'a ValueNetwork,
}

impl<V: Vector> Expand for OneByOne<'_, V> {
    type Width = WideBowls;
    type Played = WideBoard;

    #[cfg_attr(optimised, inline(always))]
    fn play_all(&self, board: WideBoard) -> WideBoard {
        board
    }

    #[cfg_attr(optimised, inline(always))]
    fn child(&self, &parent: &WideBoard, bowl: Bowl) -> Child<WideBowls> {
        let (board, gain) = self.rules.child(parent, bowl);
        let (stones, sums) = (board.stones(), self.network.sums(board));
        let (lower, upper) = (-STONE * stones as i32, STONE * stones as i32);
        let evaluation = self.network.gain(self.vector, &sums, stones).max(lower).min(upper);
        let uncertainty = self.network.uncertainty(self.vector, &sums, stones);
        Child { board, gain: gain.scaled(STONE), lower, upper, evaluation, uncertainty }
    }
}

/// By bowl, and seen from the next mover.
#[repr(C, align(64))]
struct Children {
    mine: [u64; PACKED_BOWLS],
    theirs: [u64; PACKED_BOWLS],
    /// The bytes are the stones in play, the next mover's, its turn bound, and one if the turn passed.
    counts: [u64; PACKED_BOWLS],
    features: BatchFeatures,
    stones: u32,
}

/// Plays all the moves of a narrow board at once, and asks the turn bound and the endgame table.
struct InLanes<'a, V> {
    vector: V,
    sower: Sower,
    turn_bound: TurnBound,
    network: &'a ValueNetwork,
    table: Option<Lookup<'a>>,
}

impl<V: Vector> Expand for InLanes<'_, V> {
    type Width = Bowls;
    type Played = Children;

    #[cfg_attr(optimised, inline(always))]
    fn play_all(&self, board: Board) -> Children {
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

    #[cfg_attr(optimised, inline(always))]
    fn child(&self, children: &Children, bowl: Bowl) -> Child<Bowls> {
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
            let sums = children.features.sums(self.network, bowl);
            let evaluation = self.network.gain(self.vector, &sums, stones.into()).max(lower).min(upper);
            let uncertainty = self.network.uncertainty(self.vector, &sums, stones.into());
            Child { board, gain, lower, upper, evaluation, uncertainty }
        }
    }
}
