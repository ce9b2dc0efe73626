//! A mark from 0 to 100, by the share of the stones that a player wins against fixed opponents.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    stats::Mean,
    support::text::rounded,
    tournament::{Match, Run},
};

const FULL_SHARE: f64 = 2.0 / 3.0;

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
    /// What each match earned, by opponent. Their mean is the mark.
    earned: Vec<Vec<f64>>,
    full_share: f64,
}

impl Scores {
    /// None until all these matches are played. A forfeit wins no stone, whenever it comes.
    pub(crate) fn of(run: &Run, matches: &[Match]) -> Option<Scores> {
        let (games, full_share) = (run.own_games(matches).collect::<Option<Vec<_>>>()?, FULL_SHARE);
        let mut by_opponent: BTreeMap<usize, (Against, Vec<f64>)> = BTreeMap::new();
        for (pairing, both) in matches.iter().zip(games.chunks(2)) {
            let (against, earned) = by_opponent.entry(pairing.players[1]).or_default();
            against.opponent.clone_from(&run.manifest.players[pairing.players[1]].name);
            let shares = both.iter().map(|&(_, game, seat)| {
                against
                    .add(game.start.stones(), game.forfeit_by(seat).is_none().then(|| game.margin_of(seat)))
            });
            earned.push(100.0 * (shares.sum::<f64>() / 2.0) / full_share);
        }
        let (opponents, earned) = by_opponent.into_values().unzip();
        (!matches.is_empty()).then_some(Scores { opponents, earned, full_share })
    }

    /// Perfect play has full marks whatever its share, which depends on its opponents' mistakes.
    pub(crate) fn mark(&self, is_perfect: bool) -> Mark {
        if is_perfect { Mark::exactly(100.0) } else { Mark::of(Mean::stratified(&self.earned)) }
    }

    pub(super) fn working(&self, earned: Mark) -> Working {
        let total = |count: fn(&Against) -> u32| self.opponents.iter().map(count).sum();
        let (stones_won, stones_in_all) = (total(|row| row.stones_won), total(|row| row.stones_in_all));
        let (share, opponents) = (share(stones_won, stones_in_all), self.opponents.clone());
        Working { stones_won, stones_in_all, share, full_share: self.full_share, opponents, earned }
    }

    /// Whether these and the other's, from the same opponents and seeds, differ by more than chance.
    pub(crate) fn differs_from(&self, other: &Scores) -> bool {
        let leads =
            |(own, other): (&Vec<f64>, &Vec<f64>)| own.iter().zip(other).map(|(a, b)| a - b).collect();
        let lead = Mean::stratified(&self.earned.iter().zip(&other.earned).map(leads).collect::<Vec<_>>());
        lead.value.abs() > lead.margin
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
    fn of(Mean { value, margin }: Mean) -> Mark {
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
