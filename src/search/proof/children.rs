//! The moves of one node in a proof: those that are decided without a search, and the sizes of the rest.

use std::hint::select_unpredictable;

use super::{
    bounds::{Claim, Goal},
    order::{self, Inputs, OrderNetwork, Party, Size, nodes_of, size_of_nodes},
};
use crate::{
    board::{Board, Bowl, Bowls, PACKED_BOWLS, Rules, Sower},
    search::turn_bound::TurnBound,
    system::{
        pages::prefetch,
        vector::{Batch, Vector},
    },
    tables::Lookup,
};

/// A set of moves, a bit for each bowl.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moves(u32);

impl Moves {
    #[inline(always)]
    pub(super) fn remove(&mut self, bowl: Bowl) {
        self.0 &= !(1 << bowl.index());
    }

    #[inline(always)]
    fn has(self, bowl: Bowl) -> bool {
        self.0 >> bowl.index() & 1 != 0
    }

    #[inline(always)]
    pub(super) fn has_choice(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }
}

impl Iterator for Moves {
    type Item = Bowl;

    #[inline(always)]
    fn next(&mut self) -> Option<Bowl> {
        let bowl = (self.0 != 0).then(|| Bowl::new(self.0.trailing_zeros() as usize))?;
        self.0 &= self.0 - 1;
        Some(bowl)
    }
}

/// The arrays are by bowl, and seen from the parent's mover.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Children {
    mine: [u64; PACKED_BOWLS],
    theirs: [u64; PACKED_BOWLS],
    /// In the low byte the stones in play, and in the next what the next mover needs.
    counts: [u64; PACKED_BOWLS],
    pub sizes: [Size; PACKED_BOWLS],
    passing: Moves,
    /// The moves that need a search.
    pub open: Moves,
}

impl Children {
    #[inline(always)]
    pub(super) fn goal(&self, bowl: Bowl) -> Goal {
        let board = Board { mine: Bowls(self.mine[bowl]), theirs: Bowls(self.theirs[bowl]) };
        let passes = self.passing.has(bowl);
        let (mine, theirs) = (
            select_unpredictable(passes, board.theirs, board.mine),
            select_unpredictable(passes, board.mine, board.theirs),
        );
        let [stones, need, ..] = self.counts[bowl].to_le_bytes();
        Goal { board: Board { mine, theirs }, need: need.into(), stones: stones.into() }
    }

    /// Whether a move reaches the parent's goal, given whether the next mover reaches its own.
    #[inline(always)]
    pub(super) fn succeeds(&self, bowl: Bowl, child_reaches: bool) -> bool {
        child_reaches != self.passing.has(bowl)
    }

    /// What is left to show after a move, for a proof that the parent's mover wins, or that it loses.
    #[inline(always)]
    pub(crate) fn claim(&self, bowl: Bowl, parent_wins: bool) -> Claim {
        Claim { goal: self.goal(bowl), mover_wins: parent_wins != self.passing.has(bowl) }
    }

    /// The open move with the smallest size. Ties go to the bowl nearest the kalah.
    #[inline(always)]
    pub(crate) fn smallest(&self) -> Option<Bowl> {
        let least =
            self.open.map(|bowl| PACKED_BOWLS as i32 * self.sizes[bowl] - bowl.index() as i32).min()?;
        Some(Bowl::new(-least as usize % PACKED_BOWLS))
    }

    /// The parent's size, from those of the open moves: the winner needs one of them, and the loser has all.
    #[inline(always)]
    pub(crate) fn backed_up(&self, parent_wins: bool) -> Size {
        let nodes = self.open.map(|bowl| nodes_of(self.sizes[bowl]));
        size_of_nodes(1.0 + if parent_wins { nodes.fold(f32::MAX, f32::min) } else { nodes.sum() })
    }
}

/// All that it takes to make [`Children`].
#[derive(Clone, Copy)]
pub(crate) struct Expander<'a, V> {
    pub vector: V,
    pub rules: Rules,
    pub endgame: Lookup<'a>,
    sower: Sower,
    turn_bound: TurnBound,
    network: &'a OrderNetwork,
}

impl<'a, V: Vector> Expander<'a, V> {
    pub(crate) fn new(vector: V, rules: Rules, endgame: Lookup<'a>, network: &'a OrderNetwork) -> Self {
        Expander {
            vector,
            rules,
            endgame,
            sower: Sower::new(rules),
            turn_bound: TurnBound::new(rules),
            network,
        }
    }

    /// The stones above the endgame table.
    #[inline(always)]
    pub(super) fn height(&self, goal: Goal) -> u32 {
        goal.stones.saturating_sub(self.endgame.stones)
    }

    #[inline(always)]
    pub(crate) fn ceiling(&self, goal: Goal) -> Size {
        order::ceiling(self.rules.bowls(), self.height(goal))
    }

    /// Plays every move, and asks the turn bound and the endgame table. Returns a move that they show to
    /// succeed; the moves that they do not refute are open. If `wants_sizes` says so for those, they get the sizes
    /// of their parts of the claim's proof, and `seen` is shown what those came from.
    #[inline(always)]
    pub(crate) fn expand(
        &self,
        claim: Claim,
        children: &mut Children,
        wants_sizes: impl FnOnce(Moves) -> bool,
        seen: impl FnOnce(&Inputs),
    ) -> Option<Bowl> {
        // Without optimisation this takes a huge frame, which must not be part of a function that recurses.
        self.vector.enter(
            #[inline(always)]
            move || self.play_and_bound(claim, children, wants_sizes, seen),
        )
    }

    #[inline(always)]
    fn play_and_bound(
        &self,
        Claim { goal, mover_wins }: Claim,
        children: &mut Children,
        wants_sizes: impl FnOnce(Moves) -> bool,
        seen: impl FnOnce(&Inputs),
    ) -> Option<Bowl> {
        let vector = self.vector;
        let sown = self.sower.sow_all(vector, goal.board);
        let (my_stones, their_stones) = (sown.mine.totals(), sown.theirs.totals());
        let stones = my_stones + their_stones;
        let banked = Batch::splat(vector, goal.stones.into()).less(stones);
        let mover = Party {
            bowls: sown.mine,
            need: Batch::splat(vector, goal.need.into()).less(banked),
            sure_stones: self.turn_bound.sure_stones(sown.mine, sown.theirs),
        };
        let other = Party {
            bowls: sown.theirs,
            need: Batch::splat(vector, goal.others_need().into()),
            sure_stones: self.turn_bound.sure_stones(sown.theirs, sown.mine),
        };
        // A side that is left without stones gets no more.
        let reached = mover.need.less(mover.sure_stones & sown.extra_turn).min(their_stones).zero_lanes();
        if let Some(bowl) = Moves((reached & sown.legal).into()).next() {
            return Some(bowl);
        }
        let open =
            sown.legal & !other.need.less(other.sure_stones & !sown.extra_turn).min(my_stones).zero_lanes();
        let heights = stones.less(Batch::splat(vector, self.endgame.stones.into()));
        let (in_table, passing) = (Moves((open & heights.zero_lanes()).into()), sown.extra_turn.zero_lanes());
        let needs = (mover.need & sown.extra_turn) | (other.need & !sown.extra_turn);
        *children = Children {
            mine: sown.mine.words,
            theirs: sown.theirs.words,
            counts: (stones | needs.rotated_left(8)).words,
            sizes: [0; PACKED_BOWLS],
            passing: Moves(passing.into()),
            open: Moves(u32::from(open) & !in_table.0),
        };

        // The entries arrive while the network runs.
        let mut numbers = [0; PACKED_BOWLS];
        for bowl in in_table {
            numbers[bowl] = self.endgame.index.number(children.goal(bowl).board);
            prefetch(self.endgame.address(numbers[bowl]));
        }
        if wants_sizes(children.open) {
            let inputs = match mover_wins {
                true => Inputs::new(self.rules, mover, other, heights, sown.extra_turn),
                false => Inputs::new(self.rules, other, mover, heights, !sown.extra_turn),
            };
            for bowl in children.open {
                children.sizes[bowl] = inputs.estimate(vector, self.network, bowl);
            }
            seen(&inputs);
        }
        in_table.into_iter().find(
            #[inline(always)]
            |&bowl| {
                children.succeeds(bowl, self.endgame.gain_at(numbers[bowl]) >= children.goal(bowl).gain())
            },
        )
    }
}
