//! One opponent model, and the probability that it gives to each move.

use super::fixed_depth::{FixedDepthModel, Regrets};
use crate::board::{Bowl, PACKED_BOWLS};

/// The [priority](OpponentModel::priority) of a model whose moves cannot be predicted far ahead.
pub(super) const LOW_PRIORITY: f32 = 0.25;

/// A number for each of the mover's bowls.
pub(super) type ByBowl = [f32; PACKED_BOWLS];

/// What is known of a board's moves without running a model's search.
pub(super) struct MoveFeatures {
    /// The stones that each is estimated to lose against perfect play; infinite for an empty bowl.
    pub losses: ByBowl,
    /// What each banks at once, with a bonus for an extra turn.
    pub gains: ByBowl,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ties {
    NearestKalah,
    Farthest,
    Random,
}

impl Ties {
    /// Those of the best moves that may be played, a bit each.
    pub(super) fn among(self, best: u16) -> u16 {
        match self {
            Ties::NearestKalah => 1 << best.ilog2(),
            Ties::Farthest => 1 << best.trailing_zeros(),
            Ties::Random => best,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Policy {
    /// Always plays a move that its search finds best.
    Best(Ties),
    /// Stands for players of other kinds. A move's logit is linear in the root of its regret in the model's
    /// search, the root of its true loss, and its immediate gain. These are the three weights.
    Noisy { regret: f32, loss: f32, gain: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct OpponentModel {
    pub fixed_depth: FixedDepthModel,
    pub policy: Policy,
    /// The expected share of its losable margin that it loses.
    pub error_rate: f32,
}

impl OpponentModel {
    pub(super) fn plays_best(&self) -> bool {
        matches!(self.policy, Policy::Best(_))
    }

    /// The effort that it gets for each unit of weight. A deep search is costly to run but predicts moves
    /// exactly, whereas a noisy model's long lines are all unlikely.
    pub(super) fn priority(&self) -> f32 {
        if self.plays_best() {
            1.0 + 0.3 * f32::from(self.fixed_depth.depth.clamp(10, 20) - 10)
        } else {
            LOW_PRIORITY
        }
    }

    pub(super) fn probabilities(&self, regrets: Regrets, features: &MoveFeatures) -> ByBowl {
        match self.policy {
            Policy::Best(ties) => {
                let chosen = ties.among(regrets.best());
                let each = 1.0 / chosen.count_ones() as f32;
                std::array::from_fn(|bowl| if chosen >> bowl & 1 == 1 { each } else { 0.0 })
            }
            Policy::Noisy { regret, loss, gain } => softmax(std::array::from_fn(|bowl| {
                let bowl = Bowl::new(bowl);
                gain * features.gains[bowl]
                    - (regret * regrets.stones(bowl).sqrt() + loss * features.losses[bowl].sqrt())
            })),
        }
    }

    /// Its probabilities where there is no time to run its search.
    pub(super) fn fallback_probabilities(&self, features: &MoveFeatures) -> ByBowl {
        let temperature = 0.8 + 4.0 * self.error_rate;
        softmax(features.losses.map(|loss| -loss / temperature))
    }
}

/// All zero if every logit is minus infinity.
pub(super) fn softmax(logits: ByBowl) -> ByBowl {
    const NEGLIGIBLE: f32 = 20.0;
    let top = logits.into_iter().fold(f32::NEG_INFINITY, f32::max);
    let odds = logits.map(|logit| if logit > top - NEGLIGIBLE { (logit - top).exp() } else { 0.0 });
    let total = odds.iter().sum::<f32>().max(1.0);
    odds.map(|odds| odds / total)
}
