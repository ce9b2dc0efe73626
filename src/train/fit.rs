//! Fits a [`Network`](crate::eval::network::Network) in floating point, by Adam, and rounds it.

use fastrand::Rng;

use crate::{
    eval::network::{HIDDEN_SCALE, OUTPUT_SCALE},
    system::vector::{Level, Vector, with_vector},
};

const BATCH: usize = 512;
const FIRST_RATE: f32 = 0.004;
const DECAY: f32 = 0.02;
/// Keeps every sum of rows inside an `i16`.
const LARGEST_WEIGHT: f32 = 4.0;
const LANES: usize = 8;

/// Something to learn from.
pub(super) trait Example<const OUTPUTS: usize> {
    fn features(&self) -> &[u16];

    /// The loss at these outputs, and its slope along each.
    fn loss(&self, outputs: [f32; OUTPUTS]) -> (f32, [f32; OUTPUTS]);
}

/// A row for each feature, then one for each output.
pub(super) struct FloatNetwork<const UNITS: usize, const OUTPUTS: usize> {
    rows: Vec<[f32; UNITS]>,
    /// What is learned: each feature's row less that of the feature before it on its scale. A rare count
    /// then behaves like its neighbours, and not at random.
    steps: Vec<[f32; UNITS]>,
    /// The features that follow another on a scale.
    followers: Vec<usize>,
}

impl<const UNITS: usize, const OUTPUTS: usize> FloatNetwork<UNITS, OUTPUTS> {
    /// The features come in `scales` of these lengths, such as the counts of one bowl.
    pub(super) fn random(scales: &[usize], random: &mut Rng) -> Self {
        let places: Vec<usize> = scales.iter().chain(&[1; OUTPUTS]).flat_map(|&len| 0..len).collect();
        let row = |&place: &usize| {
            std::array::from_fn(|_| (random.f32() - 0.5) * if place < 5 { 0.2 } else { 0.0 })
        };
        let steps: Vec<_> = places.iter().map(row).collect();
        let followers = (0..places.len()).filter(|&feature| places[feature] > 0).collect();
        let mut floats = FloatNetwork { rows: steps.clone(), steps, followers };
        floats.sum_steps();
        floats
    }

    #[inline(always)]
    fn sum_steps(&mut self) {
        self.rows.copy_from_slice(&self.steps);
        for &feature in &self.followers {
            let before = self.rows[feature - 1];
            add_scaled(&mut self.rows[feature], &before, 1.0);
        }
        self.rows
            .as_flattened_mut()
            .iter_mut()
            .for_each(|weight| *weight = weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT));
    }

    /// The rate of learning starts at `pace` times the usual and falls to zero. Returns the mean loss of the last epoch.
    pub(super) fn fit(
        &mut self,
        examples: &mut [impl Example<OUTPUTS>],
        epochs: usize,
        pace: f32,
        random: &mut Rng,
    ) -> f32 {
        let zeros = vec![[0.0; UNITS]; self.rows.len()];
        let (mut slopes, mut mean, mut variance) = (zeros.clone(), zeros.clone(), zeros);
        let last_step = epochs * examples.len().div_ceil(BATCH);
        let (mut step, mut loss, level) = (0, 0.0, Level::widest());
        for _ in 0..epochs {
            random.shuffle(examples);
            loss = 0.0;
            for batch in examples.chunks(BATCH) {
                step += 1;
                let warm_up = (step as f32 / 100.0).min(1.0);
                let rate = pace * FIRST_RATE * warm_up * (1.0 - step as f32 / last_step as f32);
                with_vector!(level, vector => vector.enter(#[inline(always)] || {
                    for example in batch {
                        loss += f64::from(self.add_slopes(example, &mut slopes));
                    }
                    for &feature in self.followers.iter().rev() {
                        let later = slopes[feature];
                        add_scaled(&mut slopes[feature - 1], &later, 1.0);
                    }
                    let moments = mean.as_flattened_mut().iter_mut().zip(variance.as_flattened_mut());
                    let weights = self.steps.as_flattened_mut().iter_mut().zip(slopes.as_flattened_mut());
                    for ((weight, slope), (mean, variance)) in weights.zip(moments) {
                        // The tiny terms keep unused rows clear of denormal numbers, which are slow.
                        *mean = 0.9 * *mean + 0.1 * *slope + 1e-20;
                        *variance = 0.99 * *variance + 0.01 * *slope * *slope + 1e-8;
                        let moved = *weight * (1.0 - DECAY * rate) - rate * *mean / variance.sqrt();
                        (*weight, *slope) = (moved, 0.0);
                    }
                    self.sum_steps();
                }));
            }
        }
        (loss / examples.len() as f64) as f32
    }

    #[inline(always)]
    fn add_slopes(&self, example: &impl Example<OUTPUTS>, slopes: &mut [[f32; UNITS]]) -> f32 {
        let first_output = self.rows.len() - OUTPUTS;
        let mut hidden = [0.0; UNITS];
        for &feature in example.features() {
            add_scaled(&mut hidden, &self.rows[usize::from(feature)], 1.0);
        }
        hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        let mut outputs = [0.0; OUTPUTS];
        for (output, row) in outputs.iter_mut().zip(&self.rows[first_output..]) {
            *output = dot(&hidden, row);
        }
        let (loss, output_slopes) = example.loss(outputs);
        let mut back = [0.0; UNITS];
        for (row, slope) in (first_output..).zip(output_slopes) {
            add_scaled(&mut back, &self.rows[row], slope);
            add_scaled(&mut slopes[row], &hidden, slope);
        }
        for (back, &unit) in back.iter_mut().zip(&hidden) {
            *back = if unit > 0.0 { *back } else { 0.0 };
        }
        for &feature in example.features() {
            add_scaled(&mut slopes[usize::from(feature)], &back, 1.0);
        }
        loss
    }

    /// The weights file.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (features, outputs) = self.rows.split_at(self.rows.len() - OUTPUTS);
        let scaled = |rows: &[[f32; UNITS]], scale: f32| -> Vec<u8> {
            rows.as_flattened()
                .iter()
                .flat_map(|weight| ((weight * scale).round() as i16).to_le_bytes())
                .collect()
        };
        [scaled(features, HIDDEN_SCALE), scaled(outputs, OUTPUT_SCALE)].concat()
    }
}

#[inline(always)]
fn add_scaled<const UNITS: usize>(sum: &mut [f32; UNITS], row: &[f32; UNITS], factor: f32) {
    for unit in 0..UNITS {
        sum[unit] += factor * row[unit];
    }
}

/// Adds in a fixed order, so that the result is the same on every vector level.
#[inline(always)]
fn dot<const UNITS: usize>(a: &[f32; UNITS], b: &[f32; UNITS]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}
