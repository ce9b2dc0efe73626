//! A probability distribution over opponent models: the prior, and its update after each observed move.

use super::{
    fixed_depth::{FixedDepthModel, Regrets},
    model::{LOW_PRIORITY, MoveFeatures, OpponentModel, Policy, Ties, softmax},
};
use crate::board::Bowl;

/// Deeper than a fixed-depth player can search in two minutes a game.
const DEEPEST: u8 = 26;
/// The weights that an evaluation may give to a stone on its own side, each with its prior probability.
const SIDE_WEIGHTS: [(u8, f32); 5] = [(0, 0.42), (1, 0.24), (2, 0.24), (3, 0.03), (4, 0.07)];
const TIES: [(Ties, f32); 3] = [(Ties::NearestKalah, 0.3), (Ties::Farthest, 0.2), (Ties::Random, 0.5)];
/// Each noisy policy, the greatest depth that it is paired with, and how many moves deeper it plays in effect.
const NOISY: [(Policy, u8, i32); 6] = [
    (Policy::Noisy { regret: 2.0, loss: 0.2, gain: 0.0 }, 10, 1),
    (Policy::Noisy { regret: 1.0, loss: 0.55, gain: 0.0 }, 10, 3),
    (Policy::Noisy { regret: 0.7, loss: 0.5, gain: 0.15 }, 10, 3),
    (Policy::Noisy { regret: 0.3, loss: 1.3, gain: 0.0 }, 10, 8),
    (Policy::Noisy { regret: 0.5, loss: 0.15, gain: 0.9 }, 4, 1),
    (Policy::Noisy { regret: 0.2, loss: 0.05, gain: 0.0 }, 4, -3),
];
/// Prior weights, where the noiseless models of one usual depth add up to 1. The noisy are two fifths of all.
const NOISY_WEIGHT: f32 = 0.3;
const PERFECT_WEIGHT: f32 = 0.8;

pub(super) type Weighted = (OpponentModel, f32);

/// Opponent models and their weights. Models that share a search are adjacent.
#[derive(Clone, Default)]
pub(super) struct Belief {
    pub models: Vec<Weighted>,
    /// The weight of the player who never errs.
    pub perfect: f32,
}

impl Belief {
    pub(super) fn prior() -> Belief {
        // Fitted to what depths 6 to 18 lose against this style.
        let error_rate = |depth: i32| 0.024 + 0.67 * 0.85f32.powi(depth);
        let mut models = Vec::new();
        for (depth, (side_weight, share)) in
            (1..=DEEPEST).flat_map(|depth| SIDE_WEIGHTS.map(|it| (depth, it)))
        {
            let depth_prior = match depth {
                6..=16 => 1.0,
                17..=20 => 0.8,
                _ => 0.3,
            };
            let (fixed_depth, error_rate) =
                (FixedDepthModel { depth, side_weight }, error_rate(i32::from(depth)));
            models.extend(TIES.map(|(ties, tie_share)| {
                (
                    OpponentModel { fixed_depth, policy: Policy::Best(ties), error_rate },
                    depth_prior * share * tie_share,
                )
            }));
        }
        for fixed_depth in (2..=10)
            .step_by(2)
            .flat_map(|depth| [0, 1].map(|side_weight| FixedDepthModel { depth, side_weight }))
        {
            for (policy, _, deeper) in
                NOISY.into_iter().filter(|&(_, deepest, _)| fixed_depth.depth <= deepest)
            {
                let error_rate = error_rate(i32::from(fixed_depth.depth) + deeper);
                models.push((OpponentModel { fixed_depth, policy, error_rate }, NOISY_WEIGHT));
            }
        }
        let mut belief = Belief { models, perfect: PERFECT_WEIGHT };
        belief.normalise();
        belief
    }

    pub(super) fn weight(&self) -> f32 {
        self.perfect + weight_of(&self.models)
    }

    /// The weighted mean of the models' error rates.
    pub(super) fn error_rate(&self) -> f32 {
        error_rate_of(&self.models) / self.weight()
    }

    /// The sum of weight times [priority](OpponentModel::priority).
    pub(super) fn priority(&self) -> f32 {
        LOW_PRIORITY * self.perfect + priority_of(&self.models)
    }

    /// The groups of models that share a search.
    pub(super) fn groups(&self) -> impl Iterator<Item = &[Weighted]> {
        self.models
            .chunk_by(|(a, _), (b, _)| (a.fixed_depth, a.plays_best()) == (b.fixed_depth, b.plays_best()))
    }

    /// Bayes' rule: multiplies each model's weight by the likelihood that it gives to the observed move.
    pub(super) fn update(
        &mut self,
        bowl: Bowl,
        features: &MoveFeatures,
        regrets_of: impl Fn(&OpponentModel) -> Option<Regrets>,
    ) {
        // No one move rules a model out: a program may differ from it in some corner, and estimates err.
        const DEVIATION: f32 = 0.005;
        const LEAST_LIKELIHOOD: f32 = 1e-4;
        for (model, weight) in &mut self.models {
            let fallback = model.fallback_probabilities(features)[bowl];
            let probability = regrets_of(model).map_or(fallback, |regrets| {
                model.probabilities(regrets, features)[bowl] + DEVIATION * fallback
            });
            *weight *= probability.max(LEAST_LIKELIHOOD);
        }
        self.perfect *= softmax(features.losses.map(|loss| -loss / 0.7))[bowl].max(LEAST_LIKELIHOOD);
        self.normalise();
        self.models.retain(|(model, weight)| !model.plays_best() || *weight > 1e-6);
    }

    fn normalise(&mut self) {
        let total = self.weight();
        let weights = self.models.iter_mut().map(|(_, weight)| weight).chain([&mut self.perfect]);
        weights.for_each(|weight| *weight = (*weight / total).max(1e-9));
    }
}

pub(super) fn weight_of(models: &[Weighted]) -> f32 {
    models.iter().map(|(_, weight)| weight).sum()
}

pub(super) fn priority_of(models: &[Weighted]) -> f32 {
    models.iter().map(|(model, weight)| weight * model.priority()).sum()
}

/// The sum of weight times error rate.
pub(super) fn error_rate_of(models: &[Weighted]) -> f32 {
    models.iter().map(|(model, weight)| weight * model.error_rate).sum()
}
