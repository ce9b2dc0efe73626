//! Expectimax against a posterior over opponent models, several turns ahead.
//!
//! At the opponent's nodes the posterior is split by the move that each model would play, so every child has
//! the posterior given that move. At our nodes we choose for the posterior that reaches them.
//!
//! The tree is limited by effort, not depth. A node shares its effort among its children: by weight and priority
//! at the opponent's nodes, and by expected utility at ours. A line ends where its effort pays for no more, so the
//! likeliest and most profitable lines are searched deepest.

use super::{
    Promise,
    belief::{Belief, error_rate_of, priority_of, weight_of},
    expansion::Expander,
    model::{ByBowl, softmax},
    tree::{GameState, Node},
};
use crate::board::{Bowl, PACKED_BOWLS};

/// A node is visited again once its effort has grown by this factor.
const GROWTH: f32 = 1.3;
/// The temperature, in stones, of the softmax that shares effort among our moves.
const EFFORT_TEMPERATURE: f32 = 1.8;
/// How much of an opponent's loss counts when only a shallow estimate shows it.
const SHALLOW_LOSS_WEIGHT: f32 = 0.8;
/// A group of models with less than this share of a node's weight is not searched.
const LEAST_SHARE: f32 = 2e-4;
const VISIT_EFFORT: f32 = 2.0;

/// The growing efforts of iterative deepening, up to `most`.
pub(super) fn efforts(most: f32) -> impl Iterator<Item = f32> {
    const FIRST: f32 = 5000.0;
    let step = 1.01 * GROWTH;
    (0..=(most / FIRST).log(step).max(0.0) as i32).rev().map(move |before| most / step.powi(before))
}

/// A node's position, the opponent models that reach it, and the promised floor.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub state: GameState,
    pub posterior: &'a Belief,
    pub promise: Promise,
}

pub(super) struct Expectimax<'a> {
    pub expander: Expander<'a>,
    /// Whether more effort could change anything below the current node.
    cut_short: bool,
}

impl<'a> Expectimax<'a> {
    pub(super) fn new(expander: Expander<'a>) -> Expectimax<'a> {
        Expectimax { expander, cut_short: false }
    }

    /// Brings the utility of an evaluated node up to date, as far as `effort` goes.
    pub(super) fn visit(&mut self, node: &mut Node, context: Context, effort: f32) {
        let (state, error_rate) = (context.state, context.posterior.error_rate());
        // Any mix of these would do: it only has to change when the posterior or the value does.
        let checksum = context.posterior.weight() * (error_rate + 0.3 + 1e-3 * node.value);
        let mut is_stale = (node.checksum - checksum).abs() > 3e-4 * checksum;
        let cut_short_elsewhere = self.cut_short;
        if error_rate * losable_margin(state, node.value) <= 0.0 {
            (node.utility, node.checksum, node.effort) =
                (utility(state, node.value, 0.0), checksum, f32::INFINITY);
            return;
        }
        if node.effort == 0.0 {
            (node.utility, node.effort) = (utility(state, node.value, error_rate), f32::MIN_POSITIVE);
        }
        while (is_stale || effort >= GROWTH * node.effort)
            && self.expander.affords(VISIT_EFFORT, f32::INFINITY)
        {
            // Effort grows in steps, so that each step's utilities direct the next.
            let step = effort.min((3.0 * node.effort).max(effort / 10.0).max(100.0));
            self.cut_short = !self.expander.expand(node, state, effort);
            node.utility = match (node.is_expanded(), state.ours) {
                (false, _) => utility(state, node.value, error_rate),
                (true, true) => self.our_turn(node, context, step),
                (true, false) => self.their_turn(node, context, step),
            };
            if !self.expander.stopped {
                node.effort = if self.cut_short { step.max(f32::MIN_POSITIVE) } else { f32::INFINITY };
                (node.checksum, is_stale) = (checksum, false);
            }
        }
        self.cut_short = cut_short_elsewhere || node.effort.is_finite();
    }

    fn our_turn(&mut self, node: &mut Node, context: Context, effort: f32) -> f32 {
        let Context { state, posterior, mut promise } = context;
        let least = promise.least(node.value.round() as i32);
        let (rules, error_rate) = (self.expander.oracle.rules, posterior.error_rate());
        let mut logits = [f32::NEG_INFINITY; PACKED_BOWLS];
        for (bowl, child) in state.board.moves().zip(&node.children) {
            let as_leaf = || utility(state.after(rules, bowl), child.value, error_rate);
            let expected = if child.effort > 0.0 { child.utility } else { as_leaf() };
            if !child.is_proven() || child.reaches(least) {
                logits[bowl] = expected / EFFORT_TEMPERATURE - (least as f32 - child.value).max(0.0);
            }
        }
        let (shares, mut value_kept) = (softmax(logits), false);
        for (bowl, child) in state.board.moves().zip(&mut node.children) {
            let (state, effort) = (state.after(rules, bowl), shares[bowl] * effort);
            self.expander.evaluate(child, state, Some(least), effort);
            self.cut_short |= !child.is_proven();
            if child.reaches(least) {
                self.visit(child, Context { state, posterior, promise }, effort);
                value_kept |= child.value >= node.value - 1.0;
            }
        }
        let utilities = node.utilities(state, least);
        let played = move_probabilities(state, utilities)
            .into_iter()
            .zip(utilities)
            .filter(|&(probability, _)| probability > 0.0);
        let expected = played.map(|(probability, utility)| probability * utility).reduce(|a, b| a + b);
        // Some move keeps the value, even if it has not been found.
        let unfound = (!value_kept).then(|| utility(state, node.value, error_rate));
        expected.into_iter().chain(unfound).fold(f32::NEG_INFINITY, f32::max)
    }

    fn their_turn(&mut self, node: &mut Node, context: Context, effort: f32) -> f32 {
        let (posteriors, mut expected) = self.split(node, context, effort);
        let (weight, priority) =
            (context.posterior.weight(), posteriors.iter().map(Belief::priority).sum::<f32>());
        for (bowl, child) in context.state.board.moves().zip(&mut node.children) {
            let (state, posterior) =
                (context.state.after(self.expander.oracle.rules, bowl), &posteriors[bowl]);
            let share = posterior.weight() / weight;
            if share < 1e-9 {
                continue;
            }
            let effort = effort * posterior.priority() / priority;
            self.expander.evaluate(child, state, None, effort);
            self.cut_short |= !child.is_proven();
            if child.is_evaluated() {
                self.visit(child, Context { state, posterior, ..context }, effort);
                expected += share * child.utility;
            } else {
                let loss = SHALLOW_LOSS_WEIGHT * (child.value - node.value - 1.0).max(0.0);
                expected += share * utility(state, node.value + loss, posterior.error_rate());
            }
        }
        expected
    }

    /// The posterior after each move of an expanded node, not normalised. A model whose effort does not pay
    /// for its search goes on as the perfect player; the second result is what such models are expected to lose.
    pub(super) fn split(
        &mut self,
        node: &mut Node,
        context: Context,
        effort: f32,
    ) -> ([Belief; PACKED_BOWLS], f32) {
        let Context { state, posterior, .. } = context;
        let (mut posteriors, mut unsearched_rate): ([Belief; PACKED_BOWLS], f32) = Default::default();
        let features = node.features(self.expander.oracle.rules, state);
        let by_loss = |a: &Bowl, b: &Bowl| features.losses[*a].total_cmp(&features.losses[*b]);
        let best = state.board.moves().rev().min_by(by_loss).expect("an expanded node has a move");
        if node.children.len() == 1 {
            posteriors[best] = posterior.clone();
            return (posteriors, 0.0);
        }
        posteriors[best].perfect = posterior.perfect;
        let (whole, priority) = (posterior.weight(), posterior.priority());
        for group in posterior.groups() {
            let share = weight_of(group) / whole;
            let effort = effort * priority_of(group) / priority;
            let searched =
                (share > LEAST_SHARE).then(|| self.expander.regrets_of(node, state, &group[0].0, effort));
            let Some(regrets) = searched.flatten() else {
                self.cut_short |= searched.is_some();
                posteriors[best].perfect += share * whole;
                unsearched_rate += error_rate_of(group) / whole;
                continue;
            };
            for &(model, weight) in group {
                let probabilities = model.probabilities(regrets, &features);
                for bowl in state.board.moves().filter(|&bowl| probabilities[bowl] > 0.0) {
                    posteriors[bowl].models.push((model, weight * probabilities[bowl]));
                }
            }
        }
        (posteriors, unsearched_rate * losable_margin(state, node.value))
    }
}

/// A win is worth this many stones more than a draw.
const WIN_BONUS: f32 = 2.0;

/// The margin that an opponent with an error rate of 1 would lose from here on. It is about twice the stones
/// that perfect play would still bring it, and less as the board empties. Fitted to played games.
pub(super) fn losable_margin(state: GameState, value: f32) -> f32 {
    let stones = state.board.stones() as f32;
    let at_stake = stones - (value - state.lead as f32);
    (at_stake * (0.15 + stones / 45.0).min(1.3) - 1.5).max(0.0)
}

/// The expected final margin, with a bonus for a win. It includes the opponent's expected errors beyond the
/// leaf; otherwise deeper lines would look better only for being deeper.
pub(super) fn utility(state: GameState, value: f32, error_rate: f32) -> f32 {
    let margin = value + error_rate * losable_margin(state, value);
    margin + WIN_BONUS * margin / (margin.abs() + 0.5 + state.board.stones() as f32 / 8.0)
}

/// The probability of each of our moves.
///
/// The temperature is high in the first half of a game, and highest if it looks lost, so that an opponent cannot
/// repeat a winning line every time. Any higher, and the style does worse than perfect play against deep searches.
pub(super) fn move_probabilities(state: GameState, utilities: ByBowl) -> ByBowl {
    let best = utilities.into_iter().fold(f32::NEG_INFINITY, f32::max);
    let temperature = if state.is_early() { 0.4 + 0.2 / (1.0 + best.exp()) } else { 0.05 };
    softmax(utilities.map(|utility| utility / temperature))
}
