//! Adds up matches into each player's score.

use std::cmp::Reverse;

use kalah::Side;

use super::{manifest::Match, run::Run};

#[derive(Clone, Copy, Default)]
pub(crate) struct Score {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub forfeits: u32,
    /// Two for a match won and one for a match tied.
    pub half_points: u32,
    pub margin: i64,
    pub cpu: f64,
    /// The most CPU of any one game.
    pub worst_cpu: f64,
}

impl Score {
    pub(crate) fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }
}

/// One score for each of the manifest's players. A match gives its point once both games are played, and
/// none if neither player started.
pub(crate) fn tally(run: &Run, matches: &[Match]) -> Vec<Score> {
    let mut scores = vec![Score::default(); run.manifest.players.len()];
    for (pairing, fixtures) in matches.iter().zip(run.manifest.fixtures(matches)) {
        let games = fixtures.map(|fixture| run.games.get(fixture.id));
        let sides = [[Side::Min, Side::Max], [Side::Max, Side::Min]];
        for (player, sides) in pairing.counts_for().zip(sides) {
            let score = &mut scores[player];
            let (mut forfeits_ahead, mut total) = (0, 0);
            for (game, side) in games.iter().zip(sides).filter_map(|(game, side)| Some(((*game)?, side))) {
                let (margin, cpu) = (game.margin_of(side), game.cpu_of(side));
                *match margin {
                    1.. => &mut score.wins,
                    0 if !game.neither_started() => &mut score.draws,
                    _ => &mut score.losses,
                } += 1;
                score.forfeits += u32::from(game.forfeit_by(side).is_some());
                score.margin += i64::from(margin);
                score.cpu += cpu;
                score.worst_cpu = score.worst_cpu.max(cpu);
                let forfeits = |seat| i32::from(game.forfeit_by(seat).is_some());
                forfeits_ahead += forfeits(side.other()) - forfeits(side);
                total += margin;
            }
            if games.iter().all(|game| game.is_some_and(|game| !game.neither_started())) {
                // Forfeits come first, so that not even a win by every stone makes up for one.
                score.half_points += (1 + (forfeits_ahead, total).cmp(&(0, 0)) as i32) as u32;
            }
        }
    }
    scores
}

/// Sorts by match points, then margin, and leaves equals in their order.
pub(crate) fn rank(players: &mut [usize], scores: &[Score]) {
    players.sort_by_key(|&player| Reverse((scores[player].half_points, scores[player].margin)));
}
