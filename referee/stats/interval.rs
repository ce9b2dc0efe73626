//! A mean with its 95% interval.

use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mean {
    pub value: f64,
    /// The standard error.
    error: f64,
    freedom: f64,
}

impl Mean {
    /// The mean of the means of strata, such as the results against each opponent. Only the spread within the
    /// strata counts. Where there is none, as when games only repeat, each stratum is one sample.
    pub(crate) fn stratified(strata: &[Vec<f64>]) -> Mean {
        let (means, count) =
            (Vec::from_iter(strata.iter().map(|stratum| mean(stratum))), strata.len() as f64);
        let within: f64 = strata.iter().map(|stratum| squared_deviations(stratum)).sum();
        let sizes = strata.iter().map(|stratum| stratum.len() as f64);
        let (squares, freedom, weight) = match within > 1e-9 {
            true => (within, sizes.clone().sum::<f64>() - count, sizes.map(f64::recip).sum()),
            false => (squared_deviations(&means), count - 1.0, count),
        };
        Mean { value: mean(&means), error: (squares / freedom * weight).sqrt() / count, freedom }
    }

    /// As [`Mean::stratified`], but samples with equal keys in a stratum are not independent, and so count
    /// as one towards the interval.
    pub(crate) fn clustered(strata: &[Vec<(u64, f64)>]) -> Mean {
        let samples = |stratum: &[(u64, f64)]| Vec::from_iter(stratum.iter().map(|&(_, sample)| sample));
        let clusters = |stratum: &Vec<(u64, f64)>| {
            let mut sorted = stratum.clone();
            sorted.sort_by_key(|&(key, _)| key);
            sorted.chunk_by(|a, b| a.0 == b.0).map(|cluster| mean(&samples(cluster))).collect()
        };
        let value = mean(&Vec::from_iter(strata.iter().map(|stratum| mean(&samples(stratum)))));
        Mean { value, ..Mean::stratified(&Vec::from_iter(strata.iter().map(clusters))) }
    }

    /// Half the width of Student's 95% interval; infinite for a single sample.
    pub(crate) fn margin(&self) -> f64 {
        self.margin_among(1)
    }

    /// Wide enough that so many `intervals` all hold, 95 times in 100 (Bonferroni).
    pub(crate) fn margin_among(&self, intervals: usize) -> f64 {
        let quantile = 1.0 - 0.025 / intervals.max(1) as f64;
        StudentsT::new(0.0, 1.0, self.freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(quantile) * self.error)
    }
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn squared_deviations(samples: &[f64]) -> f64 {
    let mean = mean(samples);
    samples.iter().map(|sample| (sample - mean).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn about_95_intervals_in_100_hold_the_true_mean() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut holds = || {
            let stratum = |level: i32| (0..5).map(|_| f64::from(level) + random.f64() - 0.5).collect();
            let mean = Mean::stratified(&[-20, -5, 0, 1, 4, 20].map(stratum));
            mean.value.abs() < mean.margin()
        };
        let held = (0..2000).filter(|_| holds()).count();
        assert!((1870..=1930).contains(&held), "{held} of 2000");
    }

    #[test]
    fn repeats_do_not_narrow_the_interval() {
        let [once, often] = [1, 9].map(|times| Mean::stratified(&[vec![1.0; times], vec![3.0; times]]));
        assert!((once.margin() - 12.706).abs() < 0.001 && once.margin() == often.margin());
        assert_eq!(Mean::stratified(&[vec![1.0; 9]]).margin(), f64::INFINITY);
    }

    #[test]
    fn the_margin_is_that_of_the_textbook() {
        // The pooled variance is 10 / 3, the weight (1/2 + 1/3) / 4, and t for 3 degrees of freedom 3.182.
        let mean = Mean::stratified(&[vec![1.0, 3.0], vec![4.0, 6.0, 8.0]]);
        assert_eq!(mean.value, 4.0);
        assert!((mean.margin() - 2.652).abs() < 0.001, "{mean:?}");
        // For five intervals t is 5.841.
        assert!((mean.margin_among(5) - 4.867).abs() < 0.001, "{mean:?}");
    }

    #[test]
    fn a_cluster_weighs_in_the_mean_by_its_size_and_in_the_interval_once() {
        let mean = Mean::clustered(&[vec![(7, 0.0), (2, 3.0), (7, 1.0), (7, 2.0)]]);
        assert_eq!(mean.value, 1.5);
        assert!((mean.margin() - 12.706).abs() < 0.001, "{mean:?}");
    }
}
