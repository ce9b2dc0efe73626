//! The generalised sequential probability ratio test, in Michel Van den Bergh's form for game results:
//! each hypothesis stands for the likeliest distribution of scores that has its Elo difference.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::counts::{Counts, NELO_PER_DEVIATION, moments, scores};

/// How often the test accepts the wrong hypothesis when the other is true.
const ERROR_RATE: f64 = 0.05;
/// Stands in for a count of zero, so that every score stays possible.
const UNSEEN: f64 = 1e-3;
/// The largest Elo, either way, that a hypothesis may have.
pub(crate) const WIDEST_BOUND: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EloModel {
    /// Elo scaled by the spread of the results, so that a test's length depends on its bounds alone
    Normalized,
    /// Plain Elo, from the score
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: EloModel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Decision {
    H0,
    H1,
    #[serde(rename = "undecided")]
    Undecided,
}

impl Sprt {
    /// The log-likelihood ratio at which H1 is accepted; H0 is at its negative.
    fn threshold() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio of H1 to H0.
    pub(crate) fn llr(&self, counts: &Counts) -> f64 {
        if counts.samples() == 0 {
            return 0.0;
        }
        let seen: Vec<f64> = counts.bins().iter().map(|&count| (count as f64).max(UNSEEN)).collect();
        let likeliest = |elo: f64| match self.model {
            EloModel::Logistic => with_mean(&seen, 1.0 / (1.0 + 10f64.powf(-elo / 400.0))),
            EloModel::Normalized => {
                with_lead(&seen, elo / NELO_PER_DEVIATION * counts.games_per_sample().sqrt())
            }
        };
        let (h0, h1) = (likeliest(self.elo0), likeliest(self.elo1));
        (0..seen.len()).map(|bin| seen[bin] * (h1[bin] / h0[bin]).ln()).sum()
    }

    pub(crate) fn decide(llr: f64) -> Decision {
        match llr {
            llr if llr >= Sprt::threshold() => Decision::H1,
            llr if llr <= -Sprt::threshold() => Decision::H0,
            _ => Decision::Undecided,
        }
    }

    /// One line on where the test stands.
    pub(crate) fn describe(&self, llr: f64) -> String {
        let verdict = match Sprt::decide(llr) {
            Decision::H0 => format!("H0 accepted: the lead is {} rather than {}", self.elo0, self.elo1),
            Decision::H1 => format!("H1 accepted: the lead is {} rather than {}", self.elo1, self.elo0),
            Decision::Undecided => "undecided".to_owned(),
        };
        format!("SPRT {self}: LLR {llr:.2} (decided at ±{:.2}), {verdict}", Sprt::threshold())
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unit = if self.model == EloModel::Normalized { "normalised Elo" } else { "Elo" };
        write!(f, "[{}, {}] in {unit}", self.elo0, self.elo1)
    }
}

/// The likeliest distribution with this mean score.
fn with_mean(seen: &[f64], mean: f64) -> Vec<f64> {
    balanced(seen, &scores(seen.len()).map(|score| score - mean).collect::<Vec<_>>())
}

/// The likeliest distribution whose mean is `lead` standard deviations above ½. The condition is not
/// linear, so it is replaced by its tangent at the last answer until that stops moving.
fn with_lead(seen: &[f64], lead: f64) -> Vec<f64> {
    let mut guess = vec![1.0; seen.len()];
    // From a guess that leads by enough, every tangent can be met.
    while matches!(moments(&guess), (mean, deviation) if (mean - 0.5).abs() < lead.abs() * deviation) {
        guess.iter_mut().zip(scores(seen.len())).for_each(|(p, score)| *p *= (score * lead.signum()).exp());
    }
    for _ in 0..200 {
        let (mean, deviation) = moments(&guess);
        let tangent =
            |score: f64| score - 0.5 - lead * (deviation + (score - mean).powi(2) / deviation) / 2.0;
        let next = balanced(seen, &scores(seen.len()).map(tangent).collect::<Vec<_>>());
        let settled = next.iter().zip(&guess).all(|(new, old)| (new - old).abs() < 1e-11);
        guess = next;
        if settled {
            break;
        }
    }
    guess
}

/// The likeliest distribution under which `values`, which have both signs, average zero. It is
/// `seen / (1 + λ value)`, and the average falls as the Lagrange multiplier λ rises.
fn balanced(seen: &[f64], values: &[f64]) -> Vec<f64> {
    let weights = |lambda: f64| seen.iter().zip(values).map(move |(n, value)| n / (1.0 + lambda * value));
    let inside = 1.0 - 1e-15;
    let mut low = -inside / values.iter().copied().fold(f64::MIN, f64::max);
    let mut high = -inside / values.iter().copied().fold(f64::MAX, f64::min);
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        let average: f64 = weights(middle).zip(values).map(|(weight, value)| weight * value).sum();
        *if average > 0.0 { &mut low } else { &mut high } = middle;
    }
    let total: f64 = seen.iter().sum();
    weights((low + high) / 2.0).map(|weight| weight / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of `runs` tests between equal players accept that the first is stronger.
    fn false_alarms(sprt: Sprt, runs: u32) -> u32 {
        let mut random = fastrand::Rng::with_seed(1);
        let mut run = || {
            let mut pairs = [0; 5];
            loop {
                let mut game = || [0, 0, 1, 2, 2][random.usize(..5)];
                pairs[game() + game()] += 1;
                match Sprt::decide(sprt.llr(&Counts::Pairs(pairs))) {
                    Decision::Undecided => {}
                    decision => return u32::from(decision == Decision::H1),
                }
            }
        };
        (0..runs).map(|_| run()).sum()
    }

    #[test]
    fn equal_players_pass_about_one_test_in_twenty() {
        for model in [EloModel::Normalized, EloModel::Logistic] {
            let wrong = false_alarms(Sprt { elo0: 0.0, elo1: 70.0, model }, 400);
            // Three standard deviations round 20.
            assert!((7..=33).contains(&wrong), "{model:?}: {wrong} of 400");
        }
    }

    #[test]
    fn lopsided_counts_and_wide_bounds_give_a_number_of_the_right_sign() {
        for model in [EloModel::Normalized, EloModel::Logistic] {
            for bound in [0.5, 30.0, 400.0, WIDEST_BOUND] {
                let llr = |counts| Sprt { elo0: -bound, elo1: bound, model }.llr(&counts);
                for many in [1, 50, 1_000_000_000] {
                    for counts in [Counts::Pairs([0, 0, 0, 0, many]), Counts::Games([0, many, many])] {
                        assert!(llr(counts) > 0.0 && llr(counts).is_finite(), "{model:?} {bound} {counts:?}");
                    }
                    assert!(llr(Counts::Pairs([many, 0, 0, 0, 0])) < 0.0);
                    assert!(llr(Counts::Pairs([0, 0, many, 0, 0])).abs() <= 1e-6 * many as f64);
                }
            }
        }
    }
}
