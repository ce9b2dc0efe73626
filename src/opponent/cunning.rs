//! Chooses a move of high expected utility among those that are proven to keep the floor.

use fastrand::Rng;

use super::{
    Promise,
    belief::{Belief, weight_of},
    expansion::{Expander, search_effort},
    expectimax::{Context, Expectimax, efforts, move_probabilities},
    fixed_depth::ModelSearch,
    limits::CunningTime,
    model::ByBowl,
    prepared,
    tree::{GameState, Node},
};
use crate::{
    board::{Board, Bowl, Rules},
    book::Oracle,
    rules::Position,
    system::{clock::Deadline, pages::affordable_bytes},
};

/// The tables are sized for the proof, or for this many nodes for each second left if that is more.
const NODES_A_SECOND_LEFT: f64 = 1e6;
/// With less time than this it plays the best move, since its steps between two readings of the clock can add up to
/// 40 ms on a big board.
const LEAST_SECONDS: f64 = 0.08;
/// The share of the time left for learning from one move of the opponent's, and from all that are waiting.
const LEARNING_SHARE: f64 = 0.05;
const MOST_LEARNING_SHARE: f64 = 0.3;
/// The effort of expanding a position in which the opponent moved.
const LEARNING_EFFORT: f32 = 5000.0;
/// If one move leads by this many stones, the search ends after a quarter of its time.
const CLEAR_LEAD: f32 = 6.0;
/// The depth to which the old tree is searched for the new root.
const MOVES_KEPT: u32 = 6;

pub(crate) struct Cunning {
    pub(super) belief: Belief,
    model_search: ModelSearch,
    /// Bytes for the tree and the models' transposition table.
    memory: usize,
    root: Option<GameState>,
    tree: Node,
    /// The opponent's moves that the belief has not taken in yet.
    pending: Vec<(GameState, Bowl)>,
    risk: Option<u32>,
    promise: Option<Promise>,
    pub(super) most_effort: f32,
}

impl Cunning {
    pub(crate) fn new(rules: Rules, memory: usize, risk: Option<u32>) -> Cunning {
        Cunning {
            belief: Belief::prior(),
            model_search: ModelSearch::new(rules),
            memory,
            root: None,
            tree: Node::default(),
            pending: Vec::new(),
            risk,
            promise: None,
            most_effort: 1e10,
        }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.model_search.nodes
    }

    /// The final margin that has been promised.
    pub(crate) fn floor(&self) -> Option<i32> {
        self.promise?.floor()
    }

    /// The belief is updated later, so that no CPU is used on the opponent's turn.
    pub(crate) fn observe(&mut self, before: &Position, bowl: Bowl) {
        if Board::of(before).moves().count() > 1 {
            self.pending.push((GameState::of(before, before.mover().other()), bowl));
        }
    }

    /// Drops the observed moves that the belief has not taken in yet.
    pub(crate) fn forget_pending(&mut self) {
        self.pending.clear();
    }

    /// The move for a position whose gain is proven; none if there is no time for more than the best one. `held` is a
    /// margin that the player has kept so far.
    pub(crate) fn choose(
        &mut self,
        oracle: &mut Oracle,
        position: &Position,
        gain: i32,
        held: Option<i32>,
        random: &mut Rng,
        time: &CunningTime,
    ) -> Option<Bowl> {
        let state = GameState::of(position, position.mover());
        let (board, value) = (state.board, state.margin(gain));
        let promise = self.promise.get_or_insert_with(|| {
            let start = self
                .pending
                .first()
                .and_then(|&(start, _)| Some(start.margin(oracle.book().find(start.board)?.gain)));
            Promise::new(start.unwrap_or(value), self.risk).keeping(held.filter(|_| self.risk.is_none()))
        });
        let (least, promise) = (promise.least(value), *promise);
        // Off the book, every later move has to be proven with the time that is left.
        let for_proofs = time.player.left()?.as_secs_f64();
        if for_proofs < LEAST_SECONDS + 3.0 * oracle.likely_seconds(board) || board.moves().count() == 1 {
            return None;
        }
        let share = 1.0 / (1.7 + 0.15 * f64::from(board.stones().saturating_sub(16)));
        let seconds = time.share(share).left()?.as_secs_f64();
        if let Some(utilities) = prepared::find(prepared::embedded(oracle), state, least, seconds) {
            return sample(state, utilities, random);
        }
        if time.left_for_move().is_zero() {
            return None;
        }
        let left = time.game.left()?.as_secs_f64();
        let nodes = oracle.likely_nodes(board).max(left * NODES_A_SECOND_LEFT);
        oracle.grow_for(board, nodes, &time.share(0.3));
        self.model_search
            .transpositions
            .grow((self.memory / 5).min(affordable_bytes(time.game.left(), 0.02) as usize));
        self.learn(
            oracle,
            &time.share((LEARNING_SHARE * self.pending.len() as f64).min(MOST_LEARNING_SHARE)),
        );
        self.move_root(oracle.rules, state);
        (self.tree.value, self.tree.value_effort) = (value as f32, f32::INFINITY);
        let mut utilities = self.search(oracle, state, promise, least, &time.share(share));
        let last_proofs = time.share(0.2);
        loop {
            let bowl = sample(state, utilities, random)?;
            if oracle.move_reaches(board, bowl, least - state.lead, &last_proofs) == Some(true) {
                return Some(bowl);
            }
            utilities[bowl] = f32::NEG_INFINITY;
        }
    }

    /// The utility of each move that seems to have a value of at least `least`.
    fn search(
        &mut self,
        oracle: &mut Oracle,
        state: GameState,
        promise: Promise,
        least: i32,
        deadline: &Deadline,
    ) -> ByBowl {
        let expander =
            Expander::new(oracle, &mut self.model_search, deadline).within(&self.tree, self.memory / 4 * 3);
        let (mut expectimax, early) = (Expectimax::new(expander), deadline.share(0.25));
        for effort in efforts(self.most_effort) {
            expectimax.visit(&mut self.tree, Context { state, posterior: &self.belief, promise }, effort);
            let allowed =
                self.tree.children.iter().filter(|child| !child.is_proven() || child.reaches(least));
            let mut ranked = self.tree.utilities(state, least);
            ranked.sort_by(|a, b| b.total_cmp(a));
            let is_settled = allowed.count() == 1 || ranked[0] - ranked[1] > CLEAR_LEAD && early.passed();
            if is_settled || expectimax.expander.stopped || self.tree.effort.is_infinite() {
                break;
            }
        }
        self.tree.utilities(state, least)
    }

    fn move_root(&mut self, rules: Rules, state: GameState) {
        let kept = self.root.and_then(|root| self.tree.take(rules, root, state, MOVES_KEPT));
        (self.root, self.tree) = (Some(state), kept.unwrap_or_default());
    }

    /// Takes the opponent's moves into the belief.
    pub(super) fn learn(&mut self, oracle: &mut Oracle, deadline: &Deadline) {
        let pending = std::mem::take(&mut self.pending);
        for (left, &(state, bowl)) in (1..=pending.len()).rev().zip(&pending) {
            self.move_root(oracle.rules, state);
            let deadline = deadline.share(1.0 / left as f64);
            let mut expander = Expander::new(oracle, &mut self.model_search, &deadline);
            if !expander.expand(&mut self.tree, state, LEARNING_EFFORT) {
                continue;
            }
            // The models' searches run in order of weight for cost, while there is time.
            let merit = |group: &[_]| weight_of(group).sqrt() / search_effort(&group[0].0, state);
            let mut searched: Vec<_> = self.belief.groups().map(|group| (merit(group), group[0].0)).collect();
            searched.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, model) in searched.iter().take_while(|(merit, _)| merit * self.most_effort.min(1e7) > 1.0)
            {
                expander.regrets_of(&mut self.tree, state, model, f32::INFINITY);
            }
            self.belief
                .update(bowl, &self.tree.features(oracle.rules, state), |model| self.tree.regrets_of(model));
        }
    }
}

/// None if no move has a utility.
pub(super) fn sample(state: GameState, utilities: ByBowl, random: &mut Rng) -> Option<Bowl> {
    let probabilities = move_probabilities(state, utilities);
    // Of exponential waiting times with these rates, each is the shortest with just its probability.
    let waits = probabilities.map(|probability| -(1.0 - random.f32()).ln() / probability);
    state
        .board
        .moves()
        .filter(|&bowl| probabilities[bowl] > 0.0)
        .min_by(|&a, &b| waits[a].total_cmp(&waits[b]))
}
