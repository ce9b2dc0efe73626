//! Fits a [`Network`](crate::eval::network::Network) in floating point, by Adam, and rounds it.

use fastrand::Rng;

use crate::{
    eval::network::{HIDDEN_SCALE, WEIGHT_SCALE},
    rules::MAX_BOWLS,
    system::vector::{Level, Vector, with_vector},
};

const DECAY: f32 = 0.02;
/// Keeps every weight, and in practice every sum of rows, inside an `i16`.
const LARGEST_WEIGHT: f32 = 4.0;
/// A bigger error pulls no harder (Huber's loss).
const LARGEST_SLOPE: f32 = 0.5;
/// How much the size of an error counts, beside the error.
const ERROR_WEIGHT: f32 = 0.7;
const MOST_ACTIVE: usize = 2 * MAX_BOWLS;
const LANES: usize = 8;

/// What one output should be for some features.
#[derive(Clone, Copy)]
pub(super) struct Example {
    features: [u16; MOST_ACTIVE],
    active: u8,
    pub output: u8,
    pub target: f32,
    /// An output that should be the size of the first one's error.
    pub error_output: Option<u8>,
}

impl Example {
    pub(super) const EMPTY: Example =
        Example { features: [0; MOST_ACTIVE], active: 0, output: 0, target: 0.0, error_output: None };

    #[inline(always)]
    pub(super) fn add(&mut self, feature: usize) {
        self.features[usize::from(self.active)] = feature as u16;
        self.active += 1;
    }
}

/// Adam's running means of each weight's slope and of its square.
#[derive(Default)]
pub(super) struct Moments {
    mean: Vec<f32>,
    variance: Vec<f32>,
}

/// Aligned, so that no vector straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row<const UNITS: usize>([f32; UNITS]);

/// A row for each feature, then one for each output.
pub(super) struct FloatNetwork<const UNITS: usize> {
    first_output: usize,
    rows: Vec<Row<UNITS>>,
    /// What is learned: each feature's row less that of the feature before it on its scale. A rare count
    /// then behaves like its neighbours, and not at random.
    steps: Vec<Row<UNITS>>,
    /// The features that follow another on a scale.
    followers: Vec<usize>,
}

impl<const UNITS: usize> FloatNetwork<UNITS> {
    /// Features and outputs come in scales of these lengths, such as the counts of one bowl.
    pub(super) fn random(features: &[usize], outputs: &[usize], random: &mut Rng) -> Self {
        let places: Vec<usize> = features.iter().chain(outputs).flat_map(|&len| 0..len).collect();
        let row = |&place: &usize| {
            Row(std::array::from_fn(|_| (random.f32() - 0.5) * if place < 5 { 0.2 } else { 0.0 }))
        };
        let steps: Vec<_> = places.iter().map(row).collect();
        let followers = (0..places.len()).filter(|&feature| places[feature] > 0).collect();
        let mut floats =
            FloatNetwork { first_output: features.iter().sum(), rows: steps.clone(), steps, followers };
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
        for row in &mut self.rows {
            row.0.iter_mut().for_each(|weight| *weight = weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT));
        }
    }

    /// One pass over the examples, in batches of this size. `rate` gives the rate of learning for each step of so
    /// many. Returns the mean error.
    pub(super) fn fit(
        &mut self,
        examples: &mut [Example],
        batch: usize,
        rate: impl Fn(usize, usize) -> f32,
        Moments { mean, variance }: &mut Moments,
        random: &mut Rng,
    ) -> f32 {
        let mut slopes = vec![Row([0.0; UNITS]); self.rows.len()];
        mean.resize(UNITS * slopes.len(), 0.0);
        variance.resize(UNITS * slopes.len(), 0.0);
        let (steps, mut loss, level) = (examples.len().div_ceil(batch), 0.0, Level::widest());
        random.shuffle(examples);
        for (step, batch) in (1..).zip(examples.chunks(batch)) {
            let rate = rate(step, steps);
            with_vector!(level, vector => vector.enter(#[inline(always)] || {
                for example in batch {
                    loss += f64::from(self.add_slopes(example, &mut slopes));
                }
                for &feature in self.followers.iter().rev() {
                    let later = slopes[feature];
                    add_scaled(&mut slopes[feature - 1], &later, 1.0);
                }
                let moments = mean.as_chunks_mut::<UNITS>().0.iter_mut().zip(variance.as_chunks_mut::<UNITS>().0);
                for ((Row(weights), Row(slopes)), (mean, variance)) in self.steps.iter_mut().zip(&mut slopes).zip(moments) {
                    for unit in 0..UNITS {
                        // The tiny terms keep unused rows clear of denormal numbers, which are slow.
                        let slope = std::mem::take(&mut slopes[unit]);
                        mean[unit] = 0.9 * mean[unit] + 0.1 * slope + 1e-20;
                        variance[unit] = 0.99 * variance[unit] + 0.01 * slope * slope + 1e-8;
                        weights[unit] = weights[unit] * (1.0 - DECAY * rate) - rate * mean[unit] / variance[unit].sqrt();
                    }
                }
                self.sum_steps();
            }));
        }
        (loss / examples.len() as f64) as f32
    }

    #[inline(always)]
    fn add_slopes(&self, example: &Example, slopes: &mut [Row<UNITS>]) -> f32 {
        let features = &example.features[..usize::from(example.active)];
        let mut sums = Row([0.0; UNITS]);
        for &feature in features {
            add_scaled(&mut sums, &self.rows[usize::from(feature)], 1.0);
        }
        let (mut hidden, mut derivatives) = (sums, Row([0.0; UNITS]));
        for unit in 0..UNITS {
            sums.0[unit] = sums.0[unit].max(0.0);
            hidden.0[unit] = sums.0[unit] * sums.0[unit];
        }
        let mut pull = {
            #[inline(always)]
            |output: u8, target: f32, weight: f32| {
                let output = self.first_output + usize::from(output);
                let error = dot(&hidden, &self.rows[output]) - target;
                let slope = weight * error.clamp(-LARGEST_SLOPE, LARGEST_SLOPE);
                add_scaled(&mut slopes[output], &hidden, slope);
                add_scaled(&mut derivatives, &self.rows[output], slope);
                error.abs()
            }
        };
        let error = pull(example.output, example.target, 1.0);
        if let Some(output) = example.error_output {
            pull(output, error, ERROR_WEIGHT);
        }
        for (derivative, sum) in derivatives.0.iter_mut().zip(&sums.0) {
            *derivative *= 2.0 * sum;
        }
        for &feature in features {
            add_scaled(&mut slopes[usize::from(feature)], &derivatives, 1.0);
        }
        error
    }

    /// The weights file.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (features, outputs) = self.rows.split_at(self.first_output);
        let scaled = |rows: &[Row<UNITS>], scale: f32| -> Vec<u8> {
            rows.iter()
                .flat_map(|row| row.0)
                .flat_map(|weight| ((weight * scale).round() as i16).to_le_bytes())
                .collect()
        };
        [scaled(features, HIDDEN_SCALE as f32), scaled(outputs, WEIGHT_SCALE as f32)].concat()
    }
}

#[inline(always)]
fn add_scaled<const UNITS: usize>(Row(sum): &mut Row<UNITS>, Row(row): &Row<UNITS>, factor: f32) {
    for unit in 0..UNITS {
        sum[unit] += factor * row[unit];
    }
}

/// Adds in a fixed order, so that the result is the same on every vector level.
#[inline(always)]
fn dot<const UNITS: usize>(Row(a): &Row<UNITS>, Row(b): &Row<UNITS>) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}
