//! What is remembered of the lines ahead, from pass to pass and from move to move.

use super::{
    fixed_depth::{FixedDepthModel, Regrets},
    model::{ByBowl, OpponentModel, Sight},
};
use crate::rules::{Board, Bowl, MAX_BOWLS, Position, Rules, Side};

/// How far below a floor an estimate may lie and still be believed to reach it.
const SLACK: f32 = 0.75;
/// A move's utility is lowered by this for each stone that it stakes: the stake is real, and what the
/// models promise for it may not be.
const CAUTION: f32 = 0.15;

/// A board in a line, and where we stand there.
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
        GameState { board: position.board(), ours: position.mover() == us, lead: position.margin(us), banked }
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

/// What a habit thinks of a board's moves.
pub(super) struct Opinion {
    pub fixed_depth: FixedDepthModel,
    /// Otherwise it only tells the best moves from the rest.
    pub graded: bool,
    pub regrets: Regrets,
}

#[derive(Default)]
pub(super) struct Node {
    /// Our final margin under perfect play, as well as it is known.
    pub value: f32,
    /// The effort that `value` took: zero for a glance, infinite for a proof.
    pub care: f32,
    /// What we expect against those who last came here.
    pub utility: f32,
    /// What the last visit was allowed: zero before the first, infinite if more would change nothing.
    pub effort: f32,
    /// A sum over those who last came, to tell whether the next are the same.
    pub posterior: f32,
    /// One for each move, in rising order, once the node is open.
    pub children: Box<[Node]>,
    pub opinions: Vec<Opinion>,
}

impl Node {
    pub(super) fn proven(value: i32) -> Node {
        Node { value: value as f32, care: f32::INFINITY, ..Node::default() }
    }

    pub(super) fn is_open(&self) -> bool {
        !self.children.is_empty()
    }

    pub(super) fn is_evaluated(&self) -> bool {
        self.care > 0.0
    }

    pub(super) fn is_proven(&self) -> bool {
        self.care.is_infinite()
    }

    /// Whether it has been judged, and found to have a value of at least `least`.
    pub(super) fn reaches(&self, least: i32) -> bool {
        self.is_evaluated() && self.value >= least as f32 - SLACK
    }

    pub(super) fn opinion(&self, model: &OpponentModel) -> Option<Regrets> {
        let serves = |it: &&Opinion| it.fixed_depth == model.fixed_depth && (it.graded || model.is_steady());
        self.opinions.iter().find(serves).map(|opinion| opinion.regrets)
    }

    /// The moves of an open node, for its mover.
    pub(super) fn sight(&self, rules: Rules, state: GameState) -> Sight {
        let mut sight = Sight { losses: [f32::INFINITY; MAX_BOWLS], lures: [0.0; MAX_BOWLS] };
        for (bowl, child) in state.board.moves().zip(&self.children) {
            sight.losses[bowl] = (state.sign() as f32 * (self.value - child.value)).max(0.0);
            let (_, gain) = rules.child(state.board, bowl);
            sight.lures[bowl] = gain.net.clamp(0, 8) as f32 + if gain.passed { 0.0 } else { 4.0 };
        }
        sight
    }

    /// Of our visited moves that reach `least`; minus infinity for the others.
    pub(super) fn utilities(&self, state: GameState, least: i32) -> ByBowl {
        let mut utilities = [f32::NEG_INFINITY; MAX_BOWLS];
        for (bowl, child) in state.board.moves().zip(&self.children) {
            if child.reaches(least) && child.effort > 0.0 {
                utilities[bowl] = child.utility - CAUTION * (self.value - child.value).max(0.0);
            }
        }
        utilities
    }

    /// What the node owns, with all that is below it.
    pub(super) fn bytes(&self) -> usize {
        self.own_bytes() + self.children.iter().map(Node::bytes).sum::<usize>()
    }

    pub(super) fn own_bytes(&self) -> usize {
        const ALLOCATOR_BYTES: usize = 16;
        let blocks = [size_of_val(&*self.children), self.opinions.capacity() * size_of::<Opinion>()];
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
