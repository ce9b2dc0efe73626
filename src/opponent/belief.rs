//! The family of opponents, and how likely each is after the moves seen.

use super::{
    fixed_depth::{FixedDepthModel, Regrets},
    model::{Manner, OpponentModel, SLIGHT_INTEREST, Sight, Ties, softmax},
};
use crate::rules::Bowl;

/// Beyond what two minutes buy a fixed-depth player.
const DEEPEST: u8 = 26;
/// The weights for a stone on one's own side, and how common each is.
const SIDE_WEIGHTS: [(u8, f32); 5] = [(0, 0.42), (1, 0.24), (2, 0.24), (3, 0.03), (4, 0.07)];
const TIES: [(Ties, f32); 3] = [(Ties::NearestKalah, 0.3), (Ties::Farthest, 0.2), (Ties::Random, 0.5)];
/// Each erratic manner, the deepest habit that it comes with, and how many moves deeper it plays in effect.
const ERRATIC: [(Manner, u8, i32); 6] = [
    (Manner::Erratic { trust: 2.0, insight: 0.2, haste: 0.0 }, 10, 1),
    (Manner::Erratic { trust: 1.0, insight: 0.55, haste: 0.0 }, 10, 3),
    (Manner::Erratic { trust: 0.7, insight: 0.5, haste: 0.15 }, 10, 3),
    (Manner::Erratic { trust: 0.3, insight: 1.3, haste: 0.0 }, 10, 8),
    (Manner::Erratic { trust: 0.5, insight: 0.15, haste: 0.9 }, 4, 1),
    (Manner::Erratic { trust: 0.2, insight: 0.05, haste: 0.0 }, 4, -3),
];
/// Beside 1 for all the steady players of a usual depth. The erratic come to two fifths of the whole.
const ERRATIC_WEIGHT: f32 = 0.3;
const PERFECT_WEIGHT: f32 = 0.8;

pub(super) type Weighted = (OpponentModel, f32);

/// Opponents and their weights. Those that one imitation serves stand together.
#[derive(Clone, Default)]
pub(super) struct Belief {
    pub models: Vec<Weighted>,
    /// The weight of the player who never errs.
    pub perfect: f32,
}

impl Belief {
    pub(super) fn prior() -> Belief {
        // Fitted to what depths 6 to 18 give away against this style.
        let generosity = |depth: i32| 0.024 + 0.67 * 0.85f32.powi(depth);
        let mut models = Vec::new();
        for (depth, (side_weight, share)) in
            (1..=DEEPEST).flat_map(|depth| SIDE_WEIGHTS.map(|it| (depth, it)))
        {
            let usual = match depth {
                6..=16 => 1.0,
                17..=20 => 0.8,
                _ => 0.3,
            };
            let (fixed_depth, generosity) =
                (FixedDepthModel { depth, side_weight }, generosity(i32::from(depth)));
            models.extend(TIES.map(|(ties, tie_share)| {
                (
                    OpponentModel { fixed_depth, manner: Manner::Steady(ties), generosity },
                    usual * share * tie_share,
                )
            }));
        }
        for fixed_depth in (2..=10)
            .step_by(2)
            .flat_map(|depth| [0, 1].map(|side_weight| FixedDepthModel { depth, side_weight }))
        {
            for (manner, _, deeper) in
                ERRATIC.into_iter().filter(|&(_, deepest, _)| fixed_depth.depth <= deepest)
            {
                let generosity = generosity(i32::from(fixed_depth.depth) + deeper);
                models.push((OpponentModel { fixed_depth, manner, generosity }, ERRATIC_WEIGHT));
            }
        }
        let mut belief = Belief { models, perfect: PERFECT_WEIGHT };
        belief.normalise();
        belief
    }

    pub(super) fn weight(&self) -> f32 {
        self.perfect + weight_of(&self.models)
    }

    /// The mean over all its weight.
    pub(super) fn generosity(&self) -> f32 {
        generosity_of(&self.models) / self.weight()
    }

    /// The claim on effort of all its weight.
    pub(super) fn interest(&self) -> f32 {
        SLIGHT_INTEREST * self.perfect + interest_of(&self.models)
    }

    /// The runs of models that one imitation serves.
    pub(super) fn alike(&self) -> impl Iterator<Item = &[Weighted]> {
        self.models
            .chunk_by(|(a, _), (b, _)| (a.fixed_depth, a.is_steady()) == (b.fixed_depth, b.is_steady()))
    }

    /// Weighs each model by the chance that it gives to the move just seen.
    pub(super) fn update(
        &mut self,
        bowl: Bowl,
        sight: &Sight,
        opinion: impl Fn(&OpponentModel) -> Option<Regrets>,
    ) {
        // No one move rules a model out: a program may differ from it in some corner, and estimates err.
        const SLIP: f32 = 0.005;
        const LEAST_CHANCE: f32 = 1e-4;
        for (model, weight) in &mut self.models {
            let guessed = model.guessed_chances(sight)[bowl];
            let chance = opinion(model)
                .map_or(guessed, |regrets| model.chances(regrets, sight)[bowl] + SLIP * guessed);
            *weight *= chance.max(LEAST_CHANCE);
        }
        self.perfect *= softmax(sight.losses.map(|loss| -loss / 0.7))[bowl].max(LEAST_CHANCE);
        self.normalise();
        self.models.retain(|(model, weight)| !model.is_steady() || *weight > 1e-6);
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

pub(super) fn interest_of(models: &[Weighted]) -> f32 {
    models.iter().map(|(model, weight)| weight * model.interest()).sum()
}

/// The sum of weight times generosity.
pub(super) fn generosity_of(models: &[Weighted]) -> f32 {
    models.iter().map(|(model, weight)| weight * model.generosity).sum()
}
