//! What a round robin would give, judged from the matches of a Swiss.
//!
//! A Swiss's points are won against unequal opponents. So each entrant gets a strength, by a least-squares fit
//! of the matches' margins (Massey's method), and from those a chance in each match that was not played.

use std::collections::HashMap;

use super::{manifest::Match, run::Run, tally::outcome};
use crate::{player::Role, stats::Cholesky};

/// The weight of each entrant's tie with an average one, which makes the fit unique.
const PRIOR: f64 = 0.2;
/// Makes the logistic curve close to the normal distribution's.
const LOGITS_A_DEVIATION: f64 = 1.7;
const SIMULATIONS: usize = 200;
/// How many simulated ranks lie beyond each end of a range.
const LEFT_OUT: usize = SIMULATIONS / 20;

/// Entrants that are not held are numbered from 0, in the manifest's order.
pub(super) struct Projection {
    /// The points of the row against the column, where they are known.
    known: Vec<Vec<Option<f64>>>,
    /// Who met, and the first one's lead.
    leads: Vec<([usize; 2], f64)>,
    system: Cholesky,
    strengths: Vec<f64>,
    /// The standard deviation of a lead about the difference in strength.
    spread: f64,
}

impl Projection {
    pub(super) fn of(run: &Run, matches: &[Match]) -> Projection {
        let entrants = run.manifest.playing(Role::Entrant);
        let number: HashMap<usize, usize> = entrants.iter().copied().zip(0..).collect();
        let starts: Vec<bool> =
            entrants.iter().map(|&player| run.manifest.players[player].status.is_ready()).collect();
        let walkover = |a: usize, b: usize| (!starts[a] || !starts[b]).then_some(f64::from(starts[a]));
        let all = 0..entrants.len();
        let mut known: Vec<Vec<_>> =
            all.clone().map(|a| all.clone().map(|b| walkover(a, b)).collect()).collect();
        let mut leads = Vec::new();
        for (pairing, fixtures) in matches.iter().zip(run.manifest.fixtures(matches)) {
            // A second meeting is most often the first again.
            if let [Some(&a), Some(&b)] = pairing.players.map(|player| number.get(&player))
                && let (None, Some(outcome)) = (known[a][b], outcome(run, fixtures))
            {
                [known[a][b], known[b][a]] = outcome.half_points.map(|half| Some(f64::from(half) / 2.0));
                // The square root keeps one rout or forfeit from outweighing several close matches.
                let margin = f64::from(outcome.margin);
                leads.push(([a, b], margin.abs().sqrt().copysign(margin)));
            }
        }
        Projection::fit(known, leads)
    }

    fn fit(known: Vec<Vec<Option<f64>>>, leads: Vec<([usize; 2], f64)>) -> Projection {
        let mut rows = vec![vec![0.0; known.len()]; known.len()];
        let mut totals = vec![0.0; known.len()];
        (0..known.len()).for_each(|entrant| rows[entrant][entrant] = PRIOR);
        for &([a, b], lead) in &leads {
            for (one, other, lead) in [(a, b, lead), (b, a, -lead)] {
                rows[one][one] += 1.0;
                rows[one][other] -= 1.0;
                totals[one] += lead;
            }
        }
        let system = Cholesky::of(rows);
        let strengths = system.solve(totals);
        let unexplained: f64 =
            leads.iter().map(|&([a, b], lead)| lead * (lead - strengths[a] + strengths[b])).sum();
        let spread = (unexplained / leads.len().max(1) as f64).max(1e-6).sqrt();
        Projection { known, leads, system, strengths, spread }
    }

    fn chance(&self, lead: f64) -> f64 {
        1.0 / (1.0 + (-LOGITS_A_DEVIATION * lead / self.spread).exp())
    }

    /// Each entrant's points in a round robin, where `unplayed` gives the first one's share of a match.
    fn points_by(&self, mut unplayed: impl FnMut(usize, usize) -> f64) -> Vec<f64> {
        let mut points = vec![0.0; self.known.len()];
        for (a, b) in (0..self.known.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let share = self.known[a][b].unwrap_or_else(|| unplayed(a, b));
            points[a] += share;
            points[b] += self.known[b][a].unwrap_or(1.0 - share);
        }
        points
    }

    /// The points that each entrant has won, and those that it can expect from the entrants that it has not met.
    pub(super) fn points(&self) -> Vec<f64> {
        self.points_by(|a, b| self.chance(self.strengths[a] - self.strengths[b]))
    }

    /// The best and the worst rank of each entrant in nine of ten simulated round robins; none before a result.
    pub(super) fn ranges(&self) -> Option<Vec<[usize; 2]>> {
        self.leads.first()?;
        let mut random = fastrand::Rng::with_seed(0);
        let mut ranks = vec![Vec::new(); self.known.len()];
        for _ in 0..SIMULATIONS {
            let strengths = self.plausible_strengths(&mut random);
            let points =
                self.points_by(|a, b| f64::from(random.f64() < self.chance(strengths[a] - strengths[b])));
            // Strength stands in for the margin, which breaks a round robin's ties.
            let key = |entrant: usize| (points[entrant], strengths[entrant]);
            for (entrant, ranks) in ranks.iter_mut().enumerate() {
                ranks.push(1 + (0..points.len()).filter(|&other| key(other) > key(entrant)).count());
            }
        }
        ranks.iter_mut().for_each(|ranks| ranks.sort_unstable());
        Some(ranks.iter().map(|ranks| [ranks[LEFT_OUT], ranks[SIMULATIONS - 1 - LEFT_OUT]]).collect())
    }

    /// A draw from the posterior: the fit, moved as it would be by fresh noise in every lead and in the prior.
    fn plausible_strengths(&self, random: &mut fastrand::Rng) -> Vec<f64> {
        let mut noise = || self.spread * normal(random);
        let mut totals: Vec<f64> = self.strengths.iter().map(|_| PRIOR.sqrt() * noise()).collect();
        for &([a, b], _) in &self.leads {
            let error = noise();
            totals[a] += error;
            totals[b] -= error;
        }
        self.system
            .solve(totals)
            .iter()
            .zip(&self.strengths)
            .map(|(shift, strength)| strength + shift)
            .collect()
    }
}

/// By the Box-Muller transform.
fn normal(random: &mut fastrand::Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn projection(entrants: usize, leads: Vec<([usize; 2], f64)>) -> Projection {
        let mut known = vec![vec![None; entrants]; entrants];
        for &([a, b], lead) in &leads {
            (known[a][b], known[b][a]) = (Some(f64::from(lead > 0.0)), Some(f64::from(lead < 0.0)));
        }
        Projection::fit(known, leads)
    }

    #[test]
    fn a_win_over_a_winner_is_worth_more() {
        let points = projection(4, vec![([0, 1], 3.0), ([1, 2], 3.0), ([2, 3], 3.0)]).points();
        assert!(points.is_sorted_by(|a, b| a > &(b + 0.5)), "{points:?}");
        assert!((points.iter().sum::<f64>() - 6.0).abs() < 1e-9);
    }

    #[test]
    fn about_nine_ranges_in_ten_hold_the_round_robins_rank() {
        const ENTRANTS: usize = 20;
        let (mut random, mut held, mut width) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..30 {
            let strengths: Vec<f64> = (0..ENTRANTS).map(|_| 2.0 * normal(&mut random)).collect();
            let pairs = (0..ENTRANTS).flat_map(|a| (0..a).map(move |b| [a, b]));
            let mut leads: Vec<_> =
                pairs.map(|[a, b]| ([a, b], strengths[a] - strengths[b] + normal(&mut random))).collect();
            let points = projection(ENTRANTS, leads.clone()).points();
            let key = |entrant: usize| (points[entrant], strengths[entrant]);
            leads.retain(|([a, b], _)| [1, 3, 7].contains(&(a - b).min(ENTRANTS + b - a)));
            for (entrant, [best, worst]) in
                projection(ENTRANTS, leads).ranges().unwrap().into_iter().enumerate()
            {
                let rank = 1 + (0..ENTRANTS).filter(|&other| key(other) > key(entrant)).count();
                held += usize::from((best..=worst).contains(&rank));
                width += worst - best;
            }
        }
        assert!((540..=590).contains(&held) && width < 600 * 6, "{held} of 600, {width} wide in all");
    }
}
