//! Adds up matches into each player's score.

use std::cmp::Ordering;

use kalah::Side;

use super::{games::GameSummary, manifest::Match, run::Run, schedule::Fixture};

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

    fn add(&mut self, game: &GameSummary, seat: Side) {
        let (margin, cpu) = (game.margin_of(seat), game.cpu_of(seat));
        *match margin {
            1.. => &mut self.wins,
            0 if !game.neither_started() => &mut self.draws,
            _ => &mut self.losses,
        } += 1;
        self.forfeits += u32::from(game.forfeit_by(seat).is_some());
        self.margin += i64::from(margin);
        self.cpu += cpu;
        self.worst_cpu = self.worst_cpu.max(cpu);
    }
}

/// How a match ended.
pub(super) struct Outcome {
    pub half_points: [u32; 2],
    /// The first player's, over both games.
    pub margin: i32,
}

/// None until both games of the match are on file.
pub(super) fn outcome(run: &Run, [first, second]: [Fixture; 2]) -> Option<Outcome> {
    let games = [(run.games.get(first.id)?, Side::Min), (run.games.get(second.id)?, Side::Max)];
    let (mut forfeits_ahead, mut margin) = (0, 0);
    for (game, seat) in games {
        let forfeits = |seat| i32::from(game.forfeit_by(seat).is_some());
        forfeits_ahead += forfeits(seat.other()) - forfeits(seat);
        margin += game.margin_of(seat);
    }
    // Forfeits come first, so that not even a win by every stone makes up for one.
    let half_points = match (forfeits_ahead, margin).cmp(&(0, 0)) {
        Ordering::Greater => [2, 0],
        Ordering::Less => [0, 2],
        Ordering::Equal if games.iter().all(|(game, _)| game.neither_started()) => [0, 0],
        Ordering::Equal => [1, 1],
    };
    Some(Outcome { half_points, margin })
}

/// One score for each of the manifest's players.
pub(crate) fn tally(run: &Run, matches: &[Match]) -> Vec<Score> {
    let mut scores = vec![Score::default(); run.manifest.players.len()];
    for (pairing, fixtures) in matches.iter().zip(run.manifest.fixtures(matches)) {
        let half_points = outcome(run, fixtures).map_or([0, 0], |outcome| outcome.half_points);
        for (player, first_seat) in pairing.counts_for().zip(Side::BOTH) {
            scores[player].half_points += half_points[first_seat.index()];
            for (fixture, seat) in fixtures.into_iter().zip([first_seat, first_seat.other()]) {
                run.games.get(fixture.id).into_iter().for_each(|game| scores[player].add(game, seat));
            }
        }
    }
    scores
}
