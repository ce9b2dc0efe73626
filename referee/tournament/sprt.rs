//! A sequential test between two entrants. It reads the rounds strictly in order, so its verdict does not
//! depend on which games ended first.

use std::collections::HashSet;

use serde::Serialize;

use super::{games::GameSummary, manifest::Manifest, run::Run};
use crate::stats::{Counts, Decision, Sprt};

/// After this many rounds in a row that repeat earlier ones, no new game is to be expected.
const MOST_REPEATS: u32 = 12;

pub(crate) struct SprtState {
    pub sprt: Sprt,
    /// How many pairs gave the first entrant 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
    pub llr: f64,
    /// How many rounds have been read.
    pub rounds: u32,
    pub end: Option<SprtEnd>,
    seen: HashSet<Vec<u64>>,
    repeats_in_a_row: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SprtEnd {
    Decided,
    Limit,
    Repeats,
}

impl SprtState {
    /// The run's test, if it has one, as far as its games go.
    pub(crate) fn of(run: &Run) -> Option<SprtState> {
        let (sprt, seen) = (run.manifest.plan.sprt?, HashSet::new());
        let mut test =
            SprtState { sprt, pairs: [0; 5], llr: 0.0, rounds: 0, end: None, seen, repeats_in_a_row: 0 };
        test.catch_up(run);
        Some(test)
    }

    /// Games that were under way when a test ended do not count: how many there are is a matter of luck.
    pub(crate) fn rounds_that_count(test: Option<&SprtState>, manifest: &Manifest) -> u32 {
        test.filter(|test| test.end.is_some()).map_or(manifest.plan.rounds, |test| test.rounds)
    }

    /// Reads the rounds that have been finished since the last call.
    pub(crate) fn catch_up(&mut self, run: &Run) {
        while self.end.is_none() {
            let fixtures = run.manifest.fixtures(&run.manifest.matches(self.rounds + 1));
            let games = fixtures.as_flattened().iter().map(|fixture| run.games.get(fixture.id));
            let Some(games) = games.collect::<Option<Vec<&GameSummary>>>() else { return };
            self.rounds += 1;
            if self.seen.insert(games.iter().map(|game| game.course()).collect()) {
                self.pairs[half_points(&games)] += 1;
                self.llr = self.sprt.llr(&Counts::Pairs(self.pairs));
                self.repeats_in_a_row = 0;
            } else {
                self.repeats_in_a_row += 1;
            }
            self.end = match Sprt::decide(self.llr) {
                Decision::H0 | Decision::H1 => Some(SprtEnd::Decided),
                Decision::Undecided if self.repeats_in_a_row >= MOST_REPEATS => Some(SprtEnd::Repeats),
                Decision::Undecided => (self.rounds >= run.manifest.plan.rounds).then_some(SprtEnd::Limit),
            };
        }
    }
}

/// What the first entrant made of a round. Where both met a third player, it wins a side by doing better on
/// it than the second entrant did.
fn half_points(games: &[&GameSummary]) -> usize {
    let leads = match games {
        [as_min, as_max, rival_as_min, rival_as_max] => {
            [as_min.margin - rival_as_min.margin, rival_as_max.margin - as_max.margin]
        }
        [as_min, as_max] => [as_min.margin, -as_max.margin],
        _ => [0, 0],
    };
    leads.iter().map(|lead| (lead.signum() + 1) as usize).sum()
}
