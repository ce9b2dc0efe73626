//! A mark from 0 to 100, by the share of the stones that a player wins against fixed opponents.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::{
    player::fingerprint::digest,
    stats::Mean,
    support::text::rounded,
    tournament::{Match, Run},
};

/// Games that share so many first moves follow the same line.
const MOVES_OF_A_LINE: usize = 12;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Mark {
    pub mark: f64,
    /// The ends of the 95% interval, for what other seeds would give.
    pub mark_low: f64,
    pub mark_high: f64,
}

/// The figures from which a student can work a mark out again.
#[derive(Clone, Serialize)]
pub(crate) struct Working {
    pub stones_won: u32,
    pub stones_in_all: u32,
    /// From 0 to 1, as is `full_share`, which earns 100.
    pub share: f64,
    pub full_share: f64,
    /// In the order of the panel, the weakest first.
    pub opponents: Vec<Against>,
    /// What the games give, even where a mark is set by hand.
    #[serde(skip)]
    pub earned: Mark,
}

/// A player's graded games against one opponent.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Against {
    pub opponent: String,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub forfeits: u32,
    pub stones_won: u32,
    pub stones_in_all: u32,
    pub share: f64,
}

/// What the first player of some matches won in them.
pub(crate) struct Scores {
    opponents: Vec<Against>,
    /// What each match earned, by opponent, after a key that it shares with those that repeat its lines.
    earned: Vec<Vec<(u64, f64)>>,
    full_share: f64,
}

impl Scores {
    /// None until all these matches are played. A forfeit wins no stone, whenever it comes.
    pub(crate) fn of(run: &Run, matches: &[Match]) -> Option<Scores> {
        let games = run.own_games(matches).collect::<Option<Vec<_>>>()?;
        let full_share = run.manifest.marking.full_share;
        let mut by_opponent: BTreeMap<usize, (Against, Vec<_>)> = BTreeMap::new();
        for (pairing, both) in matches.iter().zip(games.chunks(2)) {
            let (against, earned) = by_opponent.entry(pairing.players[1]).or_default();
            let opponent = &run.manifest.players[pairing.players[1]];
            against.opponent.clone_from(&opponent.name);
            let shares = both.iter().map(|&(_, game, seat)| {
                against
                    .add(game.start.stones(), game.forfeit_by(seat).is_none().then(|| game.margin_of(seat)))
            });
            let lines = both.iter().map(|(_, game, _)| &game.moves[..game.moves.len().min(MOVES_OF_A_LINE)]);
            // Openings that are drawn by lot are independent, even where two happen to be the same.
            let key = if opponent.opening.is_drawn() { pairing.round.into() } else { digest(lines) };
            earned.push((key, 100.0 * (shares.sum::<f64>() / 2.0) / full_share));
        }
        let (opponents, earned) = by_opponent.into_values().unzip();
        (!matches.is_empty()).then_some(Scores { opponents, earned, full_share })
    }

    /// Against a panel, where the seed makes each match a draw of its own.
    pub(super) fn mark(&self) -> Mark {
        let samples = |matches: &Vec<(u64, f64)>| matches.iter().map(|&(_, earned)| earned).collect();
        Mark::of(Mean::stratified(&Vec::from_iter(self.earned.iter().map(samples))))
    }

    /// The same against any opponents: matches that repeat each other's lines do not narrow the interval.
    pub(crate) fn mark_over_lines(&self) -> Mark {
        Mark::of(Mean::clustered(&self.earned))
    }

    /// Whether most matches only repeat the lines of others.
    pub(crate) fn mostly_repeat(&self) -> bool {
        let lines =
            |matches: &Vec<(u64, f64)>| HashSet::<u64>::from_iter(matches.iter().map(|it| it.0)).len();
        2 * self.earned.iter().map(lines).sum::<usize>() <= self.earned.iter().map(Vec::len).sum()
    }

    pub(super) fn working(&self, earned: Mark) -> Working {
        let total = |count: fn(&Against) -> u32| self.opponents.iter().map(count).sum();
        let (stones_won, stones_in_all) = (total(|row| row.stones_won), total(|row| row.stones_in_all));
        let (share, opponents) = (share(stones_won, stones_in_all), self.opponents.clone());
        Working { stones_won, stones_in_all, share, full_share: self.full_share, opponents, earned }
    }

    /// How many marks these lead the other's by, from the same opponents and seeds. None if that may be chance,
    /// in one of so many `comparisons`.
    pub(crate) fn clear_lead_over(&self, other: &Scores, comparisons: usize) -> Option<f64> {
        let lead = |ahead: &Scores, behind: &Scores| {
            let leads = |(ahead, behind): (&Vec<_>, &Vec<_>)| {
                ahead
                    .iter()
                    .zip(behind)
                    .map(|(&(line, ahead), &(_, behind))| (line, ahead - behind))
                    .collect()
            };
            let lead = Mean::clustered(&Vec::from_iter(ahead.earned.iter().zip(&behind.earned).map(leads)));
            (lead.value.abs() > lead.margin_among(comparisons)).then_some(lead.value)
        };
        // The lines of either may be the ones that repeat.
        lead(other, self).and(lead(self, other))
    }
}

impl Against {
    /// Counts in a game of so many `stones`, which has no `margin` if it was forfeited. Returns the share won.
    fn add(&mut self, stones: u32, margin: Option<i32>) -> f64 {
        self.games += 1;
        self.wins += u32::from(margin > Some(0));
        self.draws += u32::from(margin == Some(0));
        self.forfeits += u32::from(margin.is_none());
        self.stones_won += margin.map_or(0, |margin| stones.saturating_add_signed(margin) / 2);
        self.stones_in_all += stones;
        self.share = share(self.stones_won, self.stones_in_all);
        margin.map_or(0.0, |margin| (1.0 + f64::from(margin) / f64::from(stones)) / 2.0)
    }
}

fn share(won: u32, all: u32) -> f64 {
    rounded(f64::from(won) / f64::from(all), 6)
}

impl Working {
    /// The share that earns 100, as in "65%".
    pub(crate) fn scale(&self) -> String {
        format!("{}%", percent(self.full_share))
    }

    /// The sum that gives the mark, in one line.
    pub(crate) fn sum(&self) -> String {
        let (share, full) = (percent(self.share), percent(self.full_share));
        let (figure, mark) = (100.0 * self.share / self.full_share, self.earned.mark);
        let result = match figure - mark {
            0.1.. => format!("{figure:.1}, and a mark is at most 100"),
            ..-0.1 => format!("{figure:.1}, and play that was proven perfect has 100"),
            _ => format!("{mark:.1}"),
        };
        format!(
            "{} of {} stones is {share}%; 100 × {share} / {full} = {result}",
            self.stones_won, self.stones_in_all
        )
    }
}

/// With enough decimals that a calculator gives the mark to its last digit.
fn percent(share: f64) -> f64 {
    rounded(100.0 * share, 4)
}

impl Mark {
    fn of(mean: Mean) -> Mark {
        let (value, margin) = (mean.value, mean.margin());
        let [mark, mark_low, mark_high] =
            [value, value - margin, value + margin].map(|figure| rounded(figure.clamp(0.0, 100.0), 1));
        Mark { mark, mark_low, mark_high }
    }

    pub(super) fn exactly(mark: f64) -> Mark {
        Mark { mark, mark_low: mark, mark_high: mark }
    }

    pub(crate) fn interval(&self) -> String {
        format!("{:.1} to {:.1}", self.mark_low, self.mark_high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(earned: &[&[(u64, f64)]]) -> Scores {
        Scores {
            opponents: Vec::new(),
            earned: earned.iter().map(|it| it.to_vec()).collect(),
            full_share: 0.68,
        }
    }

    #[test]
    fn a_game_counts_its_own_stones_and_a_forfeit_none() {
        let mut row = Against::default();
        let shares =
            [Some(12), Some(0), Some(-24), None, Some(48), Some(6)].map(|margin| row.add(48, margin));
        assert_eq!(shares, [0.625, 0.5, 0.25, 0.0, 1.0, 0.5625]);
        assert_eq!([row.games, row.wins, row.draws, row.forfeits], [6, 3, 1, 1]);
        assert_eq!((row.stones_won, row.stones_in_all, row.share), (141, 288, 0.489583));
    }

    #[test]
    fn the_sum_can_be_followed_with_a_calculator() {
        let sum = |stones_won, mark| {
            let opponents = vec![Against { stones_won, stones_in_all: 2880, ..Against::default() }; 2];
            Scores { opponents, ..scores(&[]) }.working(Mark::exactly(mark)).sum()
        };
        assert_eq!(sum(1584, 80.9), "3168 of 5760 stones is 55%; 100 × 55 / 68 = 80.9");
        assert_eq!(
            sum(2160, 100.0),
            "4320 of 5760 stones is 75%; 100 × 75 / 68 = 110.3, and a mark is at most 100"
        );
        assert!(sum(1584, 100.0).ends_with("= 80.9, and play that was proven perfect has 100"));
    }

    #[test]
    fn a_mark_and_its_interval_stay_within_0_and_100() {
        // The standard error is 1, and t for one degree of freedom 12.706.
        let interval = |mean: f64| scores(&[&[(1, mean - 1.0), (2, mean + 1.0)]]).mark().interval();
        assert_eq!([5.0, 50.0, 105.0].map(interval), ["0.0 to 17.7", "37.3 to 62.7", "92.3 to 100.0"]);
    }

    #[test]
    fn a_lead_that_rests_on_repeated_lines_is_not_clear() {
        let level = scores(&[&[(1, 50.0), (2, 50.0), (3, 50.0), (4, 50.0)]]);
        let ahead =
            |keys: [u64; 4]| scores(&[&Vec::from_iter(keys.into_iter().zip([58.0, 58.0, 62.0, 62.0]))]);
        let (varied, repeated) = (ahead([1, 2, 3, 4]), ahead([1, 1, 2, 2]));
        assert_eq!(
            [varied.clear_lead_over(&level, 1), level.clear_lead_over(&varied, 1)],
            [Some(10.0), Some(-10.0)]
        );
        assert_eq!([repeated.clear_lead_over(&level, 1), level.clear_lead_over(&repeated, 1)], [None; 2]);
        assert_eq!(varied.clear_lead_over(&level, 20), None, "among many, one may lead by chance");
        assert_eq!(
            [&varied, &repeated].map(|it| it.mark_over_lines().interval()),
            ["56.3 to 63.7", "34.6 to 85.4"]
        );
    }

    #[test]
    fn the_very_same_games_give_no_lead() {
        let same = scores(&[&[(1, 40.0), (2, 44.0)], &[(1, 60.0), (2, 70.0)]]);
        assert_eq!(same.clear_lead_over(&same, 1), None);
    }

    #[test]
    fn games_mostly_repeat_when_at_most_half_are_new() {
        let of_lines = |lines: u64| scores(&[&Vec::from_iter((0..10).map(|at| (at % lines, 50.0)))]);
        assert_eq!([5, 6].map(|lines| of_lines(lines).mostly_repeat()), [true, false]);
    }
}
