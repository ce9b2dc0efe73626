//! Counts of results, and the Elo difference that they show.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;
use statrs::function::erf::erfc;

/// The half-width of a 95% interval, in standard errors.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;
/// Normalised Elo for a lead of one standard deviation of a game's score.
pub(crate) const NELO_PER_DEVIATION: f64 = 800.0 / LN_10;

/// How often each score came up, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counts {
    /// Losses, draws, wins.
    Games([u64; 3]),
    /// Pairs of games that scored 0, ½, 1, 1½ and 2.
    Pairs([u64; 5]),
}

/// A figure is absent where the counts put no bound on it, and `note` then says why.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Elo {
    pub elo: Option<f64>,
    pub elo_margin: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_margin: Option<f64>,
    pub los_percent: Option<f64>,
    pub note: Option<&'static str>,
}

impl Counts {
    /// Reads wins, losses, draws; or LL, LD, WL + DD, WD, WW; or LL, LD, WL, DD, WD, WW.
    pub(crate) fn from_list(counts: &[u64]) -> Option<Counts> {
        match *counts {
            [wins, losses, draws] => Some(Counts::Games([losses, draws, wins])),
            [ll, ld, even, wd, ww] => Some(Counts::Pairs([ll, ld, even, wd, ww])),
            [ll, ld, wl, dd, wd, ww] => Some(Counts::Pairs([ll, ld, wl + dd, wd, ww])),
            _ => None,
        }
    }

    pub(super) fn bins(&self) -> &[u64] {
        match self {
            Counts::Games(bins) => bins,
            Counts::Pairs(bins) => bins,
        }
    }

    pub(super) fn games_per_sample(&self) -> f64 {
        match self {
            Counts::Games(_) => 1.0,
            Counts::Pairs(_) => 2.0,
        }
    }

    pub(crate) fn samples(&self) -> u64 {
        self.bins().iter().sum()
    }

    /// Words for counts that have no spread, and so give no interval.
    pub(crate) fn sameness(&self) -> Option<&'static str> {
        let bins = self.bins();
        Some(match (bins.iter().position(|&count| count == self.samples())?, self) {
            _ if self.samples() == 0 => "no games",
            (0, _) => "lost every game",
            (best, _) if best == bins.len() - 1 => "won every game",
            (_, Counts::Games(_)) => "drew every game",
            (_, Counts::Pairs(_)) => "every pair had the same score",
        })
    }

    pub(crate) fn elo(&self) -> Elo {
        let samples = self.samples();
        let (score, deviation) = moments(&self.bins().iter().map(|&count| count as f64).collect::<Vec<_>>());
        if let Some(note) = self.sameness() {
            return Elo { elo: elo_of(score), note: Some(note), ..Elo::default() };
        }
        let error = deviation / (samples as f64).sqrt();
        let ends = elo_of(score - Z95 * error).zip(elo_of(score + Z95 * error));
        let nelo_per_score = NELO_PER_DEVIATION / (deviation * self.games_per_sample().sqrt());
        Elo {
            elo: elo_of(score),
            elo_margin: ends.map(|(low, high)| (high - low) / 2.0),
            nelo: Some((score - 0.5) * nelo_per_score),
            nelo_margin: Some(Z95 * error * nelo_per_score),
            los_percent: Some(50.0 * erfc((0.5 - score) / error / SQRT_2)),
            note: ends.is_none().then_some("too few games to bound the Elo difference"),
        }
    }
}

/// The scores, from 0 to 1, that this many bins stand for.
pub(super) fn scores(bins: usize) -> impl Iterator<Item = f64> {
    (0..bins).map(move |bin| bin as f64 / (bins - 1) as f64)
}

/// The mean and standard deviation of the score, given each bin's weight.
pub(super) fn moments(weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let expect = |of: &dyn Fn(f64) -> f64| {
        scores(weights.len()).zip(weights).map(|(score, weight)| of(score) * weight).sum::<f64>() / total
    };
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)).sqrt())
}

fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

impl std::fmt::Display for Elo {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let figure = |name: &str, value: Option<f64>, margin: Option<f64>| {
            let margin = margin.map(|margin| format!(" ± {margin:.1}")).unwrap_or_default();
            value.map(|value| format!("{name} {value:+.1}{margin}"))
        };
        let parts = [
            figure("Elo", self.elo, self.elo_margin),
            figure("normalised Elo", self.nelo, self.nelo_margin),
            self.los_percent.map(|los| format!("LOS {los:.1}%")),
            self.note.map(str::to_owned),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
