//! The order of the standings.

use std::cmp::Reverse;

use super::{
    manifest::{Format, Match},
    projection::Projection,
    run::Run,
    tally::tally,
};
use crate::player::Role;

pub(crate) struct Ranked {
    pub player: usize,
    /// From 1. Equals share a rank.
    pub rank: usize,
    /// The points that it can expect of a round robin, in a Swiss.
    pub projected_points: Option<f64>,
    /// In a Swiss, the best and the worst rank that a round robin would likely give it.
    pub range: Option<[usize; 2]>,
}

/// The players in `role`, from first to last by these matches; equals by name.
pub(crate) fn ranking(run: &Run, matches: &[Match], role: Role) -> Vec<Ranked> {
    let is_swiss = run.manifest.plan.format == Format::Swiss && role == Role::Entrant;
    let ranges = is_swiss.then(|| Projection::of(run, matches).ranges()).flatten();
    let (keys, players) = (keys(run, matches), run.manifest.in_role(role));
    let is_held = |player: usize| run.manifest.players[player].status.is_held();
    let playing = run.manifest.playing(role);
    let ranked = |&player: &usize| {
        let rank = 1 + players
            .iter()
            .filter(|&&other| (is_held(other), keys[other]) < (is_held(player), keys[player]))
            .count();
        let Reverse((hundredths, _)) = keys[player];
        let number = playing.binary_search(&player).ok().filter(|_| is_swiss);
        let projected_points = number.map(|_| hundredths as f64 / 100.0);
        let range = ranges.as_ref().zip(number).map(|(ranges, number)| ranges[number]);
        Ranked {
            player,
            rank,
            projected_points,
            range: range.map(|[best, worst]| [best.min(rank), worst.max(rank)]),
        }
    };
    let mut ranking: Vec<Ranked> = players.iter().map(ranked).collect();
    ranking.sort_by_key(|ranked| (ranked.rank, &run.manifest.players[ranked.player].name));
    ranking
}

/// For each player, what sorts the best first: hundredths of a point, and then the margin.
pub(super) fn keys(run: &Run, matches: &[Match]) -> Vec<Reverse<(u64, i64)>> {
    let (manifest, scores) = (&run.manifest, tally(run, matches));
    let mut hundredths: Vec<u64> = scores.iter().map(|score| 50 * u64::from(score.half_points)).collect();
    if manifest.plan.format == Format::Swiss {
        for (entrant, points) in
            manifest.playing(Role::Entrant).into_iter().zip(Projection::of(run, matches).points())
        {
            hundredths[entrant] = (100.0 * points).round() as u64;
        }
    }
    hundredths
        .into_iter()
        .zip(scores)
        .map(|(hundredths, score)| Reverse((hundredths, score.margin)))
        .collect()
}
