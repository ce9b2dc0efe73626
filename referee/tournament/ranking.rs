//! The order of the standings.

use super::{
    manifest::{Match, Role},
    run::Run,
    tally::{rank, tally},
};

#[allow(dead_code)]
pub(crate) struct Ranked {
    pub player: usize,
    /// From 1. Equals share a rank.
    pub rank: usize,
    /// The best and the worst rank that a round robin would likely give, where none was played.
    pub range: Option<[usize; 2]>,
}

/// The players in `role`, from first to last by these matches; equals by name.
#[allow(dead_code)]
pub(crate) fn ranking(run: &Run, matches: &[Match], role: Role) -> Vec<Ranked> {
    let (scores, mut players) = (tally(run, matches), run.manifest.in_role(role));
    players.sort_by_key(|&player| &run.manifest.players[player].name);
    rank(&mut players, &scores);
    let key = |player: usize| (scores[player].half_points, scores[player].margin);
    let rank_of = |player| 1 + players.partition_point(|&other| key(other) > key(player));
    players.iter().map(|&player| Ranked { player, rank: rank_of(player), range: None }).collect()
}
