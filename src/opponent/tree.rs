//! The expectimax tree, which is kept between iterations and between moves.

use super::{
    fixed_depth::{FixedDepthModel, Regrets},
    model::{ByBowl, MoveFeatures, OpponentModel},
};
use crate::{
    board::{Board, Bowl, PACKED_BOWLS, Rules},
    rules::{Position, Side},
};

/// How far below a floor an estimate may lie and still be believed to reach it.
const SLACK: f32 = 0.75;
/// A move's utility is lowered by this for each stone of proven value that it gives up: that loss is certain,
/// and the gain that the models predict is not.
const RISK_PENALTY: f32 = 0.15;

/// A position, seen from our side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GameState {
    pub board: Board,
    /// Whether we are to move.
    pub ours: bool,
    /// Our kalah less the opponent's.
    pub lead: i32,
    /// The stones in both kalahs.
    pub banked: u32,
}

impl GameState {
    pub(super) fn of(position: &Position, us: Side) -> GameState {
        let banked = position.kalah(Side::Min) + position.kalah(Side::Max);
        GameState {
            board: Board::of(position),
            ours: position.mover() == us,
            lead: position.margin(us),
            banked,
        }
    }

    /// Whether most of the stones are still in play.
    pub(super) fn is_early(self) -> bool {
        self.banked < self.board.stones()
    }

    /// Turns the mover's gains into ours, and back.
    pub(super) fn sign(self) -> i32 {
        if self.ours { 1 } else { -1 }
    }

    /// Our final margin if the mover gains so much from here on.
    pub(super) fn margin(self, gain: i32) -> i32 {
        self.lead + self.sign() * gain
    }

    #[must_use]
    pub(super) fn after(self, rules: Rules, bowl: Bowl) -> GameState {
        let (board, gain) = rules.child(self.board, bowl);
        let banked = self.banked + self.board.stones() - board.stones();
        GameState { board, ours: self.ours != gain.passed, lead: self.margin(gain.net), banked }
    }
}

/// The stored result of a model's search.
pub(super) struct ModelRegrets {
    pub fixed_depth: FixedDepthModel,
    /// Whether the regrets are measured, or only tell the best moves from the rest.
    pub graded: bool,
    pub regrets: Regrets,
}

#[derive(Default)]
pub(super) struct Node {
    /// Our final margin under perfect play, as well as it is known.
    pub value: f32,
    /// The effort that `value` took: zero for a shallow estimate, infinite for a proof.
    pub value_effort: f32,
    /// The expected utility against the posterior of the last visit.
    pub utility: f32,
    /// The effort of the last visit: zero before the first, infinite if more would change nothing.
    pub effort: f32,
    /// Of the last visit's posterior and value. If either has changed, `utility` is stale.
    pub checksum: f32,
    /// One for each move, in rising order, once the node is expanded.
    pub children: Box<[Node]>,
    pub regrets: Vec<ModelRegrets>,
}

impl Node {
    pub(super) fn proven(value: i32) -> Node {
        Node { value: value as f32, value_effort: f32::INFINITY, ..Node::default() }
    }

    pub(super) fn is_expanded(&self) -> bool {
        !self.children.is_empty()
    }

    pub(super) fn is_evaluated(&self) -> bool {
        self.value_effort > 0.0
    }

    pub(super) fn is_proven(&self) -> bool {
        self.value_effort.is_infinite()
    }

    /// Whether it has been evaluated, and found to have a value of at least `least`.
    pub(super) fn reaches(&self, least: i32) -> bool {
        self.is_evaluated() && self.value >= least as f32 - SLACK
    }

    pub(super) fn regrets_of(&self, model: &OpponentModel) -> Option<Regrets> {
        let serves =
            |it: &&ModelRegrets| it.fixed_depth == model.fixed_depth && (it.graded || model.plays_best());
        self.regrets.iter().find(serves).map(|regrets_of| regrets_of.regrets)
    }

    /// The features of an expanded node's moves, for its mover.
    pub(super) fn features(&self, rules: Rules, state: GameState) -> MoveFeatures {
        let mut features = MoveFeatures { losses: [f32::INFINITY; PACKED_BOWLS], gains: [0.0; PACKED_BOWLS] };
        for (bowl, child) in state.board.moves().zip(&self.children) {
            features.losses[bowl] = (state.sign() as f32 * (self.value - child.value)).max(0.0);
            let (_, gain) = rules.child(state.board, bowl);
            features.gains[bowl] = gain.net.clamp(0, 8) as f32 + if gain.passed { 0.0 } else { 4.0 };
        }
        features
    }

    /// The utilities of our visited moves that reach `least`; minus infinity for the others.
    pub(super) fn utilities(&self, state: GameState, least: i32) -> ByBowl {
        let mut utilities = [f32::NEG_INFINITY; PACKED_BOWLS];
        for (bowl, child) in state.board.moves().zip(&self.children) {
            if child.reaches(least) && child.effort > 0.0 {
                utilities[bowl] = child.utility - RISK_PENALTY * (self.value - child.value).max(0.0);
            }
        }
        utilities
    }

    /// The heap memory of the subtree.
    pub(super) fn bytes(&self) -> usize {
        self.own_bytes() + self.children.iter().map(Node::bytes).sum::<usize>()
    }

    pub(super) fn own_bytes(&self) -> usize {
        const ALLOCATOR_BYTES: usize = 16;
        let blocks = [size_of_val(&*self.children), self.regrets.capacity() * size_of::<ModelRegrets>()];
        blocks.into_iter().filter(|&bytes| bytes > 0).map(|bytes| bytes + ALLOCATOR_BYTES).sum()
    }

    /// Takes out the node of `wanted`, if it is within so many moves.
    pub(super) fn take(
        &mut self,
        rules: Rules,
        state: GameState,
        wanted: GameState,
        moves: u32,
    ) -> Option<Node> {
        if state == wanted {
            return Some(std::mem::take(self));
        }
        if moves == 0 || state.banked > wanted.banked {
            return None;
        }
        let mut children = state.board.moves().zip(&mut self.children);
        children.find_map(|(bowl, child)| child.take(rules, state.after(rules, bowl), wanted, moves - 1))
    }
}
