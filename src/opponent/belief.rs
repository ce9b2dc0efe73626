//! The family of opponents, and how likely each is after the moves seen.

use super::fixed_depth::{BowlSet, Habit};
use crate::rules::MAX_BOWLS;

/// Beyond what two minutes buy a fixed-depth player.
pub const DEEPEST: u8 = 26;
const SIDE_WEIGHTS: [u8; 4] = [0, 1, 2, 3];

/// The chance of each of the mover's bowls.
pub type Chances = [f32; MAX_BOWLS];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ties {
    NearestKalah,
    Farthest,
    Random,
}

/// One opponent. It plays by its habit, if it has one, except when it slips; otherwise it is likelier to
/// play a move the fewer stones that loses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    pub habit: Option<Habit>,
    pub ties: Ties,
    pub slips: f32,
    /// The stones lost that make a move e times less likely.
    pub temper: f32,
}

impl Model {
    /// `losses` is what each move is thought to lose, infinite for an empty bowl. `best` is what the habit
    /// finds, where there was time to ask.
    pub fn chances(&self, losses: &Chances, best: Option<BowlSet>) -> Chances {
        let by_loss = |temper: f32| {
            let odds = losses.map(|loss| (-loss / temper).exp());
            let total: f32 = odds.iter().sum();
            odds.map(|odds| odds / total)
        };
        let Some(best) = best else { return by_loss(self.temper) };
        let chosen = match self.ties {
            Ties::NearestKalah => 1 << best.ilog2(),
            Ties::Farthest => 1 << best.trailing_zeros(),
            Ties::Random => best,
        };
        let (each, slipped) = ((1.0 - self.slips) / chosen.count_ones() as f32, by_loss(2.0 * self.temper));
        std::array::from_fn(|bowl| {
            self.slips * slipped[bowl] + if chosen >> bowl & 1 == 1 { each } else { 0.0 }
        })
    }

    /// The stones that it is expected to give away yet, for each still in play.
    pub fn generosity(&self) -> f32 {
        (0.153 * (self.temper - 0.5)).clamp(0.0, 0.68)
    }
}

/// Models and their weights, which sum to one.
#[derive(Clone)]
pub struct Belief(pub Vec<(Model, f32)>);

impl Belief {
    pub fn prior() -> Belief {
        let mut models = Vec::new();
        for depth in 1..=DEEPEST {
            let usual = match depth {
                6..=16 => 1.0,
                17..=20 => 0.8,
                _ => 0.3,
            };
            let temper = 0.7 + 5.5 * 0.85f32.powi(i32::from(depth));
            for (side_weight, share) in SIDE_WEIGHTS.into_iter().zip([0.45, 0.27, 0.23, 0.05]) {
                for (ties, tie_share) in
                    [(Ties::NearestKalah, 0.35), (Ties::Farthest, 0.2), (Ties::Random, 0.45)]
                {
                    let (habit, weight) = (Some(Habit { depth, side_weight }), usual * share * tie_share);
                    models.push((Model { habit, ties, slips: 0.004, temper }, 0.9 * weight));
                    // Stands for the many players that merely resemble this one.
                    models.push((Model { habit, ties, slips: 0.4, temper }, 0.1 * weight));
                }
            }
        }
        // From the perfect player to the random one.
        for (temper, weight) in [(0.5, 0.8), (1.0, 0.5), (2.0, 0.4), (4.0, 0.3), (50.0, 0.1)] {
            models.push((Model { habit: None, ties: Ties::Random, slips: 0.0, temper }, weight));
        }
        let mut belief = Belief(models);
        belief.normalise();
        belief
    }

    /// Each habit, with the weight of all the models that have it.
    pub fn habits(&self) -> impl Iterator<Item = (Habit, f32)> {
        let together = self.0.chunk_by(|a, b| a.0.habit == b.0.habit);
        together.filter_map(|alike| Some((alike[0].0.habit?, alike.iter().map(|(_, weight)| weight).sum())))
    }

    /// Weighs each model by the chance that it gave to the move just seen.
    pub fn update(&mut self, predictions: &[Chances], bowl: usize) {
        for ((_, weight), chances) in self.0.iter_mut().zip(predictions) {
            // Estimates err, so no one move may rule a model out for good.
            *weight *= chances[bowl].max(1e-3);
        }
        self.normalise();
        self.0.retain(|(model, weight)| model.habit.is_none() || *weight > 1e-7);
    }

    fn normalise(&mut self) {
        let total: f32 = self.0.iter().map(|(_, weight)| weight).sum();
        self.0.iter_mut().for_each(|(_, weight)| *weight = (*weight / total).max(1e-12));
    }
}
