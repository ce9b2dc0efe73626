//! A mark from 0 to 100, by the share of the stones that a player wins against fixed opponents.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    stats::Mean,
    support::text::rounded,
    tournament::{Match, Run},
};

/// The share of the stones that earns full marks. On the usual board, perfect play takes about this from the panel.
const FULL_SHARE: f64 = 2.0 / 3.0;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Mark {
    pub mark: f64,
    /// The ends of the 95% interval, for what other seeds would give.
    pub mark_low: f64,
    pub mark_high: f64,
}

/// What each match earned, by opponent. Their mean is the mark.
pub(crate) struct Scores(Vec<Vec<f64>>);

impl Scores {
    /// The first player's, once all these matches are played. A forfeit wins no stone, whenever it comes.
    pub(crate) fn of(run: &Run, matches: &[Match]) -> Option<Scores> {
        let shares = run.own_games(matches).map(|game| {
            let (_, game, seat) = game?;
            let lead = f64::from(game.margin_of(seat)) / f64::from(game.start.stones());
            Some(if game.forfeit_by(seat).is_some() { 0.0 } else { (1.0 + lead) / 2.0 })
        });
        let mut by_opponent: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        for (pairing, both) in matches.iter().zip(shares.collect::<Option<Vec<f64>>>()?.chunks(2)) {
            let share = (both[0] + both[1]) / 2.0;
            by_opponent.entry(pairing.players[1]).or_default().push(100.0 * share / FULL_SHARE);
        }
        (!by_opponent.is_empty()).then(|| Scores(by_opponent.into_values().collect()))
    }

    /// Perfect play has full marks whatever its share, which depends on its opponents' mistakes.
    pub(crate) fn mark(&self, is_perfect: bool) -> Mark {
        let Mean { value, margin } =
            if is_perfect { Mean { value: 100.0, margin: 0.0 } } else { Mean::stratified(&self.0) };
        let [mark, mark_low, mark_high] =
            [value, value - margin, value + margin].map(|figure| rounded(figure.clamp(0.0, 100.0), 1));
        Mark { mark, mark_low, mark_high }
    }

    /// Whether these and the other's, from the same opponents and seeds, differ by more than chance.
    pub(crate) fn differs_from(&self, other: &Scores) -> bool {
        let leads =
            |(own, other): (&Vec<f64>, &Vec<f64>)| own.iter().zip(other).map(|(a, b)| a - b).collect();
        let lead = Mean::stratified(&self.0.iter().zip(&other.0).map(leads).collect::<Vec<_>>());
        lead.value.abs() > lead.margin
    }
}

impl Mark {
    pub(crate) fn interval(&self) -> String {
        format!("{:.1} to {:.1}", self.mark_low, self.mark_high)
    }
}
