//! The expected result of each move against a belief, several turns ahead.
//!
//! The models travel down the tree with their weights. At the opponent's boards they part by the moves
//! that they would play; at ours, the move that is best for those who came is taken. Effort travels with
//! them, shared out by weight and interest at the opponent's boards and by hope at ours. A line ends where
//! its effort pays for no more, so those that have shown a mistake to play for are followed furthest.

use super::{
    Promise,
    belief::{Belief, generosity_of, interest_of, weight_of},
    expansion::Expander,
    model::softmax,
    tree::{GameState, Node},
    utility::{draws, room_to_err, utility},
};
use crate::rules::{Bowl, MAX_BOWLS};

/// A node is visited again once its effort has grown by this factor.
const GROWTH: f32 = 1.3;
/// A move that looks this many stones worse than another gets e times less effort.
const BREADTH: f32 = 1.8;
/// The share of a gift, seen at a glance, that is believed.
const TRUST_IN_GLANCES: f32 = 0.8;
/// Models with less of a node's weight are not worth carrying.
const LEAST_SHARE: f32 = 2e-4;
const VISIT_EFFORT: f32 = 2.0;

/// The efforts of passes that each go further than the last, up to `most`.
pub(super) fn passes(most: f32) -> impl Iterator<Item = f32> {
    const FIRST: f32 = 5000.0;
    let step = 1.01 * GROWTH;
    (0..=(most / FIRST).log(step).max(0.0) as i32).rev().map(move |before| most / step.powi(before))
}

/// Who comes to a node, and what we have sworn on the way.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub state: GameState,
    pub posterior: &'a Belief,
    pub promise: Promise,
}

pub(super) struct Expectimax<'a> {
    pub expander: Expander<'a>,
    /// Whether more effort could change anything below the node in hand.
    cut_short: bool,
}

impl<'a> Expectimax<'a> {
    pub(super) fn new(expander: Expander<'a>) -> Expectimax<'a> {
        Expectimax { expander, cut_short: false }
    }

    /// Brings the utility of a judged node up to date, as far as `effort` goes.
    pub(super) fn visit(&mut self, node: &mut Node, arrival: Arrival, effort: f32) {
        let (state, generosity) = (arrival.state, arrival.posterior.generosity());
        let posterior = arrival.posterior.weight() * (generosity + 0.3 + 1e-3 * node.value);
        let mut is_stale = (node.posterior - posterior).abs() > 3e-4 * posterior;
        let cut_short_elsewhere = self.cut_short;
        if generosity * room_to_err(state, node.value) <= 0.0 {
            (node.utility, node.posterior, node.effort) =
                (utility(state, node.value, 0.0), posterior, f32::INFINITY);
            return;
        }
        if node.effort == 0.0 {
            (node.utility, node.effort) = (utility(state, node.value, generosity), f32::MIN_POSITIVE);
        }
        while (is_stale || effort >= GROWTH * node.effort)
            && self.expander.affords(VISIT_EFFORT, f32::INFINITY)
        {
            // In steps, so that each can aim by the one before.
            let step = effort.min((3.0 * node.effort).max(effort / 10.0).max(100.0));
            self.cut_short = !self.expander.open(node, state, effort);
            node.utility = match (node.is_open(), state.ours) {
                (false, _) => utility(state, node.value, generosity),
                (true, true) => self.our_turn(node, arrival, step),
                (true, false) => self.their_turn(node, arrival, step),
            };
            if !self.expander.stopped {
                node.effort = if self.cut_short { step.max(f32::MIN_POSITIVE) } else { f32::INFINITY };
                (node.posterior, is_stale) = (posterior, false);
            }
        }
        self.cut_short = cut_short_elsewhere || node.effort.is_finite();
    }

    fn our_turn(&mut self, node: &mut Node, arrival: Arrival, effort: f32) -> f32 {
        let Arrival { state, posterior, mut promise } = arrival;
        let least = promise.least(node.value.round() as i32);
        let (rules, generosity) = (self.expander.oracle.rules, posterior.generosity());
        let mut logits = [f32::NEG_INFINITY; MAX_BOWLS];
        for (bowl, child) in state.board.moves().zip(&node.children) {
            let unseen = || utility(state.after(rules, bowl), child.value, generosity);
            let hope = if child.effort > 0.0 { child.utility } else { unseen() };
            if !child.is_proven() || child.reaches(least) {
                logits[bowl] = hope / BREADTH - (least as f32 - child.value).max(0.0);
            }
        }
        let (shares, mut value_kept) = (softmax(logits), false);
        for (bowl, child) in state.board.moves().zip(&mut node.children) {
            let (state, effort) = (state.after(rules, bowl), shares[bowl] * effort);
            self.expander.evaluate(child, state, Some(least), effort);
            self.cut_short |= !child.is_proven();
            if child.reaches(least) {
                self.visit(child, Arrival { state, posterior, promise }, effort);
                value_kept |= child.value >= node.value - 1.0;
            }
        }
        let utilities = node.utilities(state, least);
        let drawn = draws(state, utilities).into_iter().zip(utilities).filter(|&(chance, _)| chance > 0.0);
        let expected = drawn.map(|(chance, utility)| chance * utility).reduce(|a, b| a + b);
        // Some move keeps the value, even if it has not been found.
        let unfound = (!value_kept).then(|| utility(state, node.value, generosity));
        expected.into_iter().chain(unfound).fold(f32::NEG_INFINITY, f32::max)
    }

    fn their_turn(&mut self, node: &mut Node, arrival: Arrival, effort: f32) -> f32 {
        let (parted, mut expected) = self.part(node, arrival, effort);
        let (weight, interest) =
            (arrival.posterior.weight(), parted.iter().map(Belief::interest).sum::<f32>());
        for (bowl, child) in arrival.state.board.moves().zip(&mut node.children) {
            let (state, posterior) = (arrival.state.after(self.expander.oracle.rules, bowl), &parted[bowl]);
            let share = posterior.weight() / weight;
            if share < 1e-9 {
                continue;
            }
            let effort = effort * posterior.interest() / interest;
            self.expander.evaluate(child, state, None, effort);
            self.cut_short |= !child.is_proven();
            if child.is_evaluated() {
                self.visit(child, Arrival { state, posterior, ..arrival }, effort);
                expected += share * child.utility;
            } else {
                let gift = TRUST_IN_GLANCES * (child.value - node.value - 1.0).max(0.0);
                expected += share * utility(state, node.value + gift, posterior.generosity());
            }
        }
        expected
    }

    /// Those who would play each move of an open node. A model whose effort does not pay for imitating it
    /// goes on as the perfect player; the second result is what we expect from such models beyond that.
    pub(super) fn part(
        &mut self,
        node: &mut Node,
        arrival: Arrival,
        effort: f32,
    ) -> ([Belief; MAX_BOWLS], f32) {
        let Arrival { state, posterior, .. } = arrival;
        let (mut parted, mut forgone): ([Belief; MAX_BOWLS], f32) = Default::default();
        let sight = node.sight(self.expander.oracle.rules, state);
        let by_loss = |a: &Bowl, b: &Bowl| sight.losses[*a].total_cmp(&sight.losses[*b]);
        let best = state.board.moves().rev().min_by(by_loss).expect("an open node has a move");
        if node.children.len() == 1 {
            parted[best] = posterior.clone();
            return (parted, 0.0);
        }
        parted[best].perfect = posterior.perfect;
        let (whole, interest) = (posterior.weight(), posterior.interest());
        for alike in posterior.alike() {
            let share = weight_of(alike) / whole;
            let effort = effort * interest_of(alike) / interest;
            let asked =
                (share > LEAST_SHARE).then(|| self.expander.opinion(node, state, &alike[0].0, effort));
            let Some(regrets) = asked.flatten() else {
                self.cut_short |= asked.is_some();
                parted[best].perfect += share * whole;
                forgone += generosity_of(alike) / whole;
                continue;
            };
            for &(model, weight) in alike {
                let chances = model.chances(regrets, &sight);
                for bowl in state.board.moves().filter(|&bowl| chances[bowl] > 0.0) {
                    parted[bowl].models.push((model, weight * chances[bowl]));
                }
            }
        }
        (parted, forgone * room_to_err(state, node.value))
    }
}
