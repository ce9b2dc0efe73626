//! A mean with its 95% interval.

use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mean {
    pub value: f64,
    /// Half the width of the 95% interval; infinite for a single sample.
    pub margin: f64,
}

impl Mean {
    /// The mean of strata of equal size, such as the results against each opponent, with Student's interval.
    /// Only the spread within the strata counts. Where there is none, as when games only repeat, each stratum
    /// is one sample.
    pub(crate) fn stratified(strata: &[Vec<f64>]) -> Mean {
        let means: Vec<f64> = strata.iter().map(|stratum| mean(stratum)).collect();
        let within: f64 = strata.iter().map(|stratum| squared_deviations(stratum)).sum();
        let (squares, samples, groups) = match within > 1e-9 {
            true => (within, strata.iter().map(Vec::len).sum(), strata.len()),
            false => (squared_deviations(&means), strata.len(), 1),
        };
        let (samples, freedom) = (samples as f64, samples as f64 - groups as f64);
        let margin = StudentsT::new(0.0, 1.0, freedom)
            .map_or(f64::INFINITY, |t| t.inverse_cdf(0.975) * (squares / freedom / samples).sqrt());
        Mean { value: mean(&means), margin }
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
            mean.value.abs() < mean.margin
        };
        let held = (0..2000).filter(|_| holds()).count();
        assert!((1870..=1930).contains(&held), "{held} of 2000");
    }

    #[test]
    fn repeats_do_not_narrow_the_interval() {
        let [once, often] = [1, 9].map(|times| Mean::stratified(&[vec![1.0; times], vec![3.0; times]]));
        assert!((once.margin - 12.706).abs() < 0.001 && once.margin == often.margin);
        assert_eq!(Mean::stratified(&[vec![1.0; 9]]).margin, f64::INFINITY);
    }
}
