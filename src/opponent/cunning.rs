//! Chooses, among the moves proven to keep the promise, one expected to do best.

use fastrand::Rng;

use super::{
    Promise,
    belief::{Belief, weight_of},
    expansion::{Expander, search_effort},
    expectimax::{Arrival, Expectimax, passes},
    fixed_depth::ModelSearch,
    model::ByBowl,
    prepared,
    time::CunningTime,
    tree::{GameState, Node},
    utility::draws,
};
use crate::{
    book::Oracle,
    rules::{Bowl, Position, Rules},
    search::proof::likely_nodes,
    system::{clock::Deadline, pages::affordable_bytes},
};

/// The tables are sized for the proof, or for this many nodes for each second left if that is more.
const NODES_A_SECOND_LEFT: f64 = 1e6;
/// The share of the time left for learning from one move of the opponent's, and from all that are waiting.
const LEARNING_SHARE: f64 = 0.05;
const MOST_LEARNING_SHARE: f64 = 0.3;
/// The effort of a look at a board where the opponent chose.
const LOOK_EFFORT: f32 = 5000.0;
/// A move that leads by this many stones gets only a quarter of its time.
const CLEAR_LEAD: f32 = 6.0;
/// How far below the last root the next is sought.
const MOVES_KEPT: u32 = 6;

pub(crate) struct Cunning {
    pub(super) belief: Belief,
    model_search: ModelSearch,
    /// Bytes for the tree and the model_search's transposition table.
    memory: usize,
    root: Option<GameState>,
    tree: Node,
    /// The opponent's moves that the belief has not taken in yet.
    unseen: Vec<(GameState, Bowl)>,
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
            unseen: Vec::new(),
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

    /// Costs nothing yet, so that no CPU is used on the opponent's turn.
    pub(crate) fn observe(&mut self, before: &Position, bowl: Bowl) {
        if before.board().moves().count() > 1 {
            self.unseen.push((GameState::of(before, before.mover().other()), bowl));
        }
    }

    /// Drops the observed moves that the belief has not taken in yet.
    pub(crate) fn forget_unseen(&mut self) {
        self.unseen.clear();
    }

    /// The move for a position whose gain is proven; none if there is no time for more than the best one.
    pub(crate) fn choose(
        &mut self,
        oracle: &mut Oracle,
        position: &Position,
        gain: i32,
        random: &mut Rng,
        time: &CunningTime,
    ) -> Option<Bowl> {
        let state = GameState::of(position, position.mover());
        let (board, value) = (state.board, state.margin(gain));
        let promise = self.promise.get_or_insert_with(|| {
            let start = self
                .unseen
                .first()
                .and_then(|&(start, _)| Some(start.margin(oracle.book.find(start.board)?.gain)));
            Promise::new(start.unwrap_or(value), self.risk)
        });
        let (least, promise) = (promise.least(value), *promise);
        // Off the book, every later move has to be proven with the time that is left.
        let for_proofs = time.player.left()?.as_secs_f64();
        if for_proofs < 0.02 + 3.0 * oracle.prover.likely_seconds(board) || board.moves().count() == 1 {
            return None;
        }
        let share = 1.0 / (1.7 + 0.15 * f64::from(board.stones().saturating_sub(16)));
        let seconds = time.share(share).left()?.as_secs_f64();
        if let Some(utilities) = prepared::find(prepared::embedded(oracle), state, least, seconds) {
            return draw(state, utilities, random);
        }
        if time.left_for_move().is_zero() {
            return None;
        }
        let left = time.game.left()?.as_secs_f64();
        let nodes = likely_nodes(oracle.rules, board).max(left * NODES_A_SECOND_LEFT);
        oracle.prover.grow_for(board, nodes, &time.share(0.3));
        self.model_search
            .transpositions
            .grow((self.memory / 5).min(affordable_bytes(time.game.left(), 0.02) as usize));
        self.learn(oracle, &time.share((LEARNING_SHARE * self.unseen.len() as f64).min(MOST_LEARNING_SHARE)));
        self.move_root(oracle.rules, state);
        (self.tree.value, self.tree.care) = (value as f32, f32::INFINITY);
        let mut utilities = self.weigh(oracle, state, promise, least, &time.share(share));
        let last_proofs = time.share(0.2);
        loop {
            let bowl = draw(state, utilities, random)?;
            if oracle.move_reaches(board, bowl, least - state.lead, &last_proofs) == Some(true) {
                return Some(bowl);
            }
            utilities[bowl] = f32::NEG_INFINITY;
        }
    }

    /// The utility of each move that seems to have a value of at least `least`.
    fn weigh(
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
        for effort in passes(self.most_effort) {
            expectimax.visit(&mut self.tree, Arrival { state, posterior: &self.belief, promise }, effort);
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
        let unseen = std::mem::take(&mut self.unseen);
        for (left, &(state, bowl)) in (1..=unseen.len()).rev().zip(&unseen) {
            self.move_root(oracle.rules, state);
            let deadline = deadline.share(1.0 / left as f64);
            let mut expander = Expander::new(oracle, &mut self.model_search, &deadline);
            if !expander.open(&mut self.tree, state, LOOK_EFFORT) {
                continue;
            }
            // Habits are asked in order of their weight for their cost, while there is time.
            let urgency = |alike: &[_]| weight_of(alike).sqrt() / search_effort(&alike[0].0, state);
            let mut asked: Vec<_> = self.belief.alike().map(|alike| (urgency(alike), alike[0].0)).collect();
            asked.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, model) in
                asked.iter().take_while(|(urgency, _)| urgency * self.most_effort.min(1e7) > 1.0)
            {
                expander.opinion(&mut self.tree, state, model, f32::INFINITY);
            }
            self.belief.update(bowl, &self.tree.sight(oracle.rules, state), |model| self.tree.opinion(model));
        }
    }
}

/// None if no move has a utility.
pub(super) fn draw(state: GameState, utilities: ByBowl, random: &mut Rng) -> Option<Bowl> {
    let chances = draws(state, utilities);
    // Of waiting times with these rates, each is the shortest with its own chance.
    let waits = chances.map(|chance| -(1.0 - random.f32()).ln() / chance);
    state.board.moves().filter(|&bowl| chances[bowl] > 0.0).min_by(|&a, &b| waits[a].total_cmp(&waits[b]))
}
