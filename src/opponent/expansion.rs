//! Node expansion: values, children and the models' regrets, each computed only if the effort pays for it.

use super::{
    fixed_depth::{ModelSearch, Regrets},
    model::OpponentModel,
    tree::{GameState, ModelRegrets, Node},
};
use crate::{book::Oracle, eval::STONE, search::proof::Bounds, system::clock::Deadline, tables::Index};

/// The effort of an expansion while memory is plentiful.
const EXPANSION_EFFORT: f32 = 10.0;
/// Cheaper estimates err by more than a deep opponent does, and the best of many is mostly luck.
const LEAST_ESTIMATE_EFFORT: f32 = 250.0;
const EFFORT_BETWEEN_POLLS: f32 = 200.0;

pub(super) struct Expander<'a> {
    pub oracle: &'a mut Oracle,
    model_search: &'a mut ModelSearch,
    deadline: &'a Deadline,
    /// The size of the tree.
    bytes: usize,
    most_bytes: usize,
    unpolled_effort: f32,
    /// Time or memory has run out.
    pub stopped: bool,
}

impl<'a> Expander<'a> {
    pub(super) fn new(
        oracle: &'a mut Oracle,
        model_search: &'a mut ModelSearch,
        deadline: &'a Deadline,
    ) -> Self {
        let stopped = deadline.passed();
        Expander {
            oracle,
            model_search,
            deadline,
            bytes: 0,
            most_bytes: usize::MAX,
            unpolled_effort: 0.0,
            stopped,
        }
    }

    #[must_use]
    pub(super) fn within(self, tree: &Node, most_bytes: usize) -> Self {
        Expander { bytes: tree.bytes(), most_bytes, ..self }
    }

    /// Whether work of this cost may start.
    pub(super) fn affords(&mut self, cost: f32, effort: f32) -> bool {
        if self.stopped || effort < cost {
            return false;
        }
        self.unpolled_effort += cost;
        if self.unpolled_effort > EFFORT_BETWEEN_POLLS {
            (self.stopped, self.unpolled_effort) = (self.deadline.passed(), 0.0);
        }
        !self.stopped
    }

    /// Proves the node's value, or estimates it where a proof costs too much. A value below `least` may be
    /// left as any bound below that.
    pub(super) fn evaluate(&mut self, node: &mut Node, state: GameState, least: Option<i32>, effort: f32) {
        if node.is_proven() {
            return;
        }
        if self.affords(proof_effort(self.oracle, state.board.stones()), effort) {
            match self.prove(state, node.value.round() as i32, least) {
                Some(value) => (node.value, node.value_effort) = (value as f32, f32::INFINITY),
                None => self.stopped = true,
            }
        } else if self.affords(LEAST_ESTIMATE_EFFORT.max(6.0 * node.value_effort), effort) {
            let depth = (0.3 * effort).log(1.95).min(17.0) as u32;
            let value = self.estimate(state, self.oracle.known(state.board), depth, self.deadline);
            self.stopped = self.deadline.passed();
            if !self.stopped {
                (node.value, node.value_effort) = (value, effort);
            }
        }
    }

    fn prove(&mut self, state: GameState, guess: i32, least: Option<i32>) -> Option<i32> {
        let most = |bounds: Bounds| state.margin(bounds.lower).max(state.margin(bounds.upper));
        let enough = |bounds: Bounds| bounds.is_exact() || Some(most(bounds)) < least;
        let mut bounds = self.oracle.known(state.board);
        if !enough(bounds) {
            let guess = state.sign() * (guess.max(least.unwrap_or(guess)) - state.lead);
            bounds = self.oracle.narrow(state.board, guess, self.deadline, enough);
        }
        enough(bounds).then(|| most(bounds))
    }

    fn estimate(&mut self, state: GameState, known: Bounds, depth: u32, deadline: &Deadline) -> f32 {
        let mut gain = known.lower as f32;
        if !known.is_exact() {
            let estimate = self.oracle.estimate_to(state.board, depth, deadline);
            gain = (estimate.value as f32 / STONE as f32).clamp(gain, known.upper as f32);
        }
        state.lead as f32 + state.sign() as f32 * gain
    }

    /// Gives the node its children, each with a shallow estimate. Returns whether it has them.
    pub(super) fn expand(&mut self, node: &mut Node, state: GameState, effort: f32) -> bool {
        // As memory fills, expansion costs more, and the effort goes to searches, which add little to the tree.
        let room = 1.0 - self.bytes as f32 / self.most_bytes as f32;
        let cost = EXPANSION_EFFORT / room.max(1e-3).powi(3);
        if node.is_expanded() || state.board.is_over() || !self.affords(cost, effort) {
            return node.is_expanded();
        }
        let depth = (0.1 * effort).log(2.2).clamp(2.0, 8.0) as u32;
        let child = |bowl| {
            let state = state.after(self.oracle.rules, bowl);
            match self.oracle.known(state.board) {
                known if known.is_exact() => Node::proven(state.margin(known.lower)),
                known => {
                    Node { value: self.estimate(state, known, depth, &Deadline::NEVER), ..Node::default() }
                }
            }
        };
        let children = state.board.moves().map(child).collect();
        self.enlarge(node, |node| node.children = children);
        align_estimates(node, state.sign() as f32);
        true
    }

    /// The regrets of the node's moves in a model's search. None if the effort or the time does not allow it.
    pub(super) fn regrets_of(
        &mut self,
        node: &mut Node,
        state: GameState,
        model: &OpponentModel,
        effort: f32,
    ) -> Option<Regrets> {
        let known = node.regrets_of(model);
        if known.is_some() || !self.affords(search_effort(model, state), effort) {
            return known;
        }
        let (fixed_depth, graded) = (model.fixed_depth, !model.plays_best());
        let regrets = self.model_search.regrets(state.board, fixed_depth, graded, self.deadline);
        match regrets {
            Some(regrets) => {
                self.enlarge(node, |node| node.regrets.push(ModelRegrets { fixed_depth, graded, regrets }))
            }
            None => self.stopped = true,
        }
        regrets
    }

    /// Changes a node, and counts the memory that it gains.
    fn enlarge(&mut self, node: &mut Node, change: impl FnOnce(&mut Node)) {
        let before = node.own_bytes();
        change(node);
        self.bytes += node.own_bytes() - before;
        self.stopped |= self.bytes >= self.most_bytes;
    }
}

/// The children's shallow estimates share much of their error, so they are shifted to agree with the node's value.
fn align_estimates(node: &mut Node, sign: f32) {
    let best = node.children.iter().map(|child| sign * child.value).fold(f32::MIN, f32::max);
    if !node.is_evaluated() {
        node.value = sign * best;
    }
    let value = sign * node.value;
    // If a best move is known, the child with the best estimate need not be one.
    let best_known = node.children.iter().any(|child| child.is_proven() && child.value == node.value);
    let (shift, most) = if best_known { (0.5 * (value - best), value - 0.01) } else { (value - best, value) };
    for child in node.children.iter_mut().filter(|child| !child.is_proven()) {
        child.value = sign * (sign * child.value + shift).min(most);
    }
}

/// The estimated effort of a model's search.
pub(super) fn search_effort(model: &OpponentModel, state: GameState) -> f32 {
    let growth = 1.25 + 0.012 * state.board.stones().min(50) as f32;
    (if model.plays_best() { 0.8 } else { 2.0 }) * growth.powi(i32::from(model.fixed_depth.depth))
}

/// The estimated effort of one proof among many that share a transposition table.
/// Fitted on six bowls, from 22 to 42 stones.
fn proof_effort(oracle: &Oracle, stones: u32) -> f32 {
    const BOARDS_OF_20_STONES: f32 = 2.26e8;
    let index = Index::of(oracle.rules.bowls());
    if stones > index.most_stones() {
        return f32::INFINITY;
    }
    let boards = |stones| index.level(stones).end as f32 / BOARDS_OF_20_STONES;
    2.0 + boards(stones).powf(1.37) / boards(oracle.table_stones()).powf(0.8)
}
