//! One opponent, and the chance that it gives to each move.

use super::fixed_depth::{FixedDepthModel, Regrets};
use crate::rules::{Bowl, MAX_BOWLS};

/// The [interest](OpponentModel::interest) of an opponent whose mistakes cannot be foreseen far ahead.
pub(super) const SLIGHT_INTEREST: f32 = 0.25;

/// A number for each of the mover's bowls.
pub(super) type ByBowl = [f32; MAX_BOWLS];

/// What can be seen of a board's moves without imitating anyone.
pub(super) struct Sight {
    /// The stones that each is thought to lose; infinite for an empty bowl.
    pub losses: ByBowl,
    /// What each banks at once, and more for an extra turn.
    pub lures: ByBowl,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ties {
    NearestKalah,
    Farthest,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Manner {
    /// Always plays a move that its habit finds best.
    Steady(Ties),
    /// Stands for players of other kinds. A move's log odds fall by `trust` times the root of the stones
    /// that the habit thinks it loses, and by `insight` times the root of those that it really does. They
    /// rise by `haste` times its lure.
    Erratic { trust: f32, insight: f32, haste: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct OpponentModel {
    pub fixed_depth: FixedDepthModel,
    pub manner: Manner,
    /// The share of what it has left to lose that it is expected to give away.
    pub generosity: f32,
}

impl OpponentModel {
    pub(super) fn is_steady(&self) -> bool {
        matches!(self.manner, Manner::Steady(_))
    }

    /// How much effort it gets for its weight. A deep habit is dear to imitate but exactly foreseen, whereas
    /// following an erratic one far teaches little.
    pub(super) fn interest(&self) -> f32 {
        if self.is_steady() {
            1.0 + 0.3 * f32::from(self.fixed_depth.depth.clamp(10, 20) - 10)
        } else {
            SLIGHT_INTEREST
        }
    }

    pub(super) fn chances(&self, regrets: Regrets, sight: &Sight) -> ByBowl {
        match self.manner {
            Manner::Steady(ties) => {
                let best = regrets.best();
                let chosen = match ties {
                    Ties::NearestKalah => 1 << best.ilog2(),
                    Ties::Farthest => 1 << best.trailing_zeros(),
                    Ties::Random => best,
                };
                let each = 1.0 / chosen.count_ones() as f32;
                std::array::from_fn(|bowl| if chosen >> bowl & 1 == 1 { each } else { 0.0 })
            }
            Manner::Erratic { trust, insight, haste } => softmax(std::array::from_fn(|bowl| {
                let bowl = Bowl::new(bowl);
                haste * sight.lures[bowl]
                    - (trust * regrets.stones(bowl).sqrt() + insight * sight.losses[bowl].sqrt())
            })),
        }
    }

    /// Its chances where there is no time to imitate its habit.
    pub(super) fn guessed_chances(&self, sight: &Sight) -> ByBowl {
        let temperature = 0.8 + 4.0 * self.generosity;
        softmax(sight.losses.map(|loss| -loss / temperature))
    }
}

/// Chances that rise by a factor of e for each unit. All zero if every logit is minus infinity.
pub(super) fn softmax(logits: ByBowl) -> ByBowl {
    const HOPELESS: f32 = 20.0;
    let top = logits.into_iter().fold(f32::NEG_INFINITY, f32::max);
    let odds = logits.map(|logit| if logit > top - HOPELESS { (logit - top).exp() } else { 0.0 });
    let total = odds.iter().sum::<f32>().max(1.0);
    odds.map(|odds| odds / total)
}
