//! Bradley-Terry ratings with 95% intervals, by Newton's method.

use std::f64::consts::LN_10;

use super::counts::Z95;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Each player is given this many drawn games against an average one, which keeps a perfect score finite
/// and ties together groups that never met.
const PRIOR_DRAWS: f64 = 1.0;

/// All the games between two players.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub players: [usize; 2],
    pub games: f64,
    /// The first player's points: one for a win and a half for a draw.
    pub points: f64,
}

/// Elo above the mean of the players that have games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

/// One rating for each of `players`; none for a player without games.
pub(crate) fn bradley_terry(players: usize, meetings: &[Meeting]) -> Vec<Option<Rating>> {
    let mut strengths = vec![0.0; players];
    let curvature = (1..).find_map(|round| {
        let (slope, curvature) = derivatives(&strengths, meetings);
        let step = curvature.solve(slope);
        let longest = step.iter().fold(0.0, |most: f64, step| most.max(step.abs()));
        // Far from the answer the curve is flat, and a whole step would overshoot.
        strengths.iter_mut().zip(step).for_each(|(strength, step)| *strength += step / longest.max(1.0));
        (longest < 1e-9 || round == 200).then_some(curvature)
    });
    let curvature = curvature.expect("the last round gives an answer");

    let mut rated = vec![false; players];
    meetings.iter().flat_map(|meeting| meeting.players).for_each(|player| rated[player] = true);
    let share = 1.0 / rated.iter().filter(|&&rated| rated).count() as f64;
    let rate = |player: usize| {
        let mut contrast: Vec<f64> = rated.iter().map(|&rated| if rated { -share } else { 0.0 }).collect();
        contrast[player] += 1.0;
        let variance = dot(&contrast, &curvature.solve(contrast.clone()));
        Rating {
            elo: ELO_PER_LOGIT * dot(&contrast, &strengths),
            margin: ELO_PER_LOGIT * Z95 * variance.sqrt(),
        }
    };
    (0..players).map(|player| rated[player].then(|| rate(player))).collect()
}

/// The gradient of the log-likelihood, and its negated Hessian.
fn derivatives(strengths: &[f64], meetings: &[Meeting]) -> (Vec<f64>, Cholesky) {
    let expected = |lead: f64| 1.0 / (1.0 + (-lead).exp());
    let mut slope = vec![0.0; strengths.len()];
    let mut curvature = vec![slope.clone(); strengths.len()];
    for (player, &strength) in strengths.iter().enumerate() {
        slope[player] = PRIOR_DRAWS * (0.5 - expected(strength));
        curvature[player][player] = PRIOR_DRAWS * expected(strength) * expected(-strength);
    }
    for &Meeting { players: [a, b], games, points } in meetings {
        let chance = expected(strengths[a] - strengths[b]);
        for (one, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            slope[one] += sign * (points - games * chance);
            curvature[one][one] += games * chance * (1.0 - chance);
            curvature[one][other] -= games * chance * (1.0 - chance);
        }
    }
    (slope, Cholesky::of(curvature))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The lower triangle `L` of a positive definite matrix `L Lᵀ`.
pub(crate) struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    pub(crate) fn of(mut rows: Vec<Vec<f64>>) -> Cholesky {
        for i in 0..rows.len() {
            for j in 0..=i {
                let rest = rows[i][j] - dot(&rows[i][..j], &rows[j][..j]);
                rows[i][j] = if i == j { rest.sqrt() } else { rest / rows[j][j] };
            }
        }
        Cholesky(rows)
    }

    pub(crate) fn solve(&self, mut x: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.0.iter().enumerate() {
            x[i] = (x[i] - dot(&row[..i], &x[..i])) / row[i];
        }
        for (i, row) in self.0.iter().enumerate().rev() {
            x[i] /= row[i];
            (0..i).for_each(|j| x[j] -= row[j] * x[i]);
        }
        x
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_wins_in_four_are_191_elo() {
        let ratings = bradley_terry(3, &[Meeting { players: [0, 2], games: 40_000.0, points: 30_000.0 }]);
        let (first, last) = (ratings[0].unwrap(), ratings[2].unwrap());
        assert!((first.elo - 190.85 / 2.0).abs() < 0.05 && (first.elo + last.elo).abs() < 1e-6);
        assert!((first.margin - 3.931 / 2.0).abs() < 0.01, "{first:?}");
        assert_eq!(ratings[1], None);
    }

    #[test]
    fn a_strict_order_stays_finite_and_in_order() {
        let pairs = (0..60).flat_map(|a| (a + 1..60).map(move |b| [a, b]));
        let meetings: Vec<_> =
            pairs.map(|players| Meeting { players, games: 200.0, points: 200.0 }).collect();
        let ratings: Vec<Rating> = bradley_terry(60, &meetings).into_iter().flatten().collect();
        assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo));
        assert!(ratings.iter().all(|rating| rating.margin.is_finite()));
    }

    #[test]
    fn about_95_intervals_in_100_hold_the_true_rating() {
        let mut random = fastrand::Rng::with_seed(2);
        let truth = |player: usize| 40.0 * (player as f64 - 4.5);
        let mut held = 0;
        for _ in 0..200 {
            let meet = |[a, b]: [usize; 2]| {
                let chance = 1.0 / (1.0 + 10f64.powf((truth(b) - truth(a)) / 400.0));
                let wins = (0..10).filter(|_| random.f64() < chance).count();
                Meeting { players: [a, b], games: 10.0, points: wins as f64 }
            };
            let meetings: Vec<_> = (0..10).flat_map(|a| (a + 1..10).map(move |b| [a, b])).map(meet).collect();
            let ratings = bradley_terry(10, &meetings).into_iter().flatten().enumerate();
            held += ratings
                .filter(|(player, rating)| (rating.elo - truth(*player)).abs() < rating.margin)
                .count();
        }
        assert!((1860..=1940).contains(&held), "{held} of 2000");
    }
}
