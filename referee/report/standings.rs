//! A run's figures, in the form that `--json` prints.

use std::collections::{BTreeMap, HashSet};

use kalah::Side;
use serde::Serialize;

use super::{
    marks::{Grade, grade},
    solved::Solved,
};
use crate::{
    game::record::Reason,
    stats::{Counts, Decision, Elo, Meeting, Rating, Sprt, bradley_terry},
    support::text::rounded,
    tournament::{Cost, End, Fixture, Game, Match, Role, Run, Score, Trial, rank, tally},
};

#[derive(Serialize)]
pub(crate) struct Report {
    /// The games that count for the standings.
    pub games: usize,
    /// The most that may still be played, the panel's included.
    pub games_left: u64,
    /// How many of `games` are the very same as an earlier one, and so are left out of the ratings.
    pub repeats: usize,
    pub standings: Vec<Standing>,
    pub forfeits: Vec<Forfeits>,
    pub sprt: Option<SprtReport>,
    #[serde(skip)]
    pub played: Vec<Fixture>,
    #[serde(skip)]
    pub graded: Vec<Fixture>,
}

#[derive(Serialize)]
pub(crate) struct Standing {
    #[serde(skip)]
    pub player: usize,
    pub rank: usize,
    pub name: String,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub match_points: f64,
    pub margin: i64,
    pub rating: Option<f64>,
    pub rating_margin: Option<f64>,
    /// Why there is no rating.
    pub rating_note: Option<&'static str>,
    pub forfeits: u32,
    pub cpu: f64,
    pub worst_cpu: f64,
    pub grade: Option<Grade>,
}

/// One player's forfeits for one reason, with the first as an example.
#[derive(Serialize)]
pub(crate) struct Forfeits {
    #[serde(skip)]
    pub player: usize,
    pub name: String,
    pub reason: Reason,
    pub games: u32,
    pub detail: String,
    #[serde(skip)]
    pub example: Fixture,
}

#[derive(Serialize)]
pub(crate) struct SprtReport {
    /// The figures are the first's lead over the second.
    pub players: Vec<String>,
    #[serde(flatten)]
    pub sprt: Sprt,
    pub pairs: [u64; 5],
    pub llr: f64,
    pub decision: Decision,
    /// Absent while it goes on.
    pub end: Option<End>,
    #[serde(flatten)]
    pub elo: Elo,
}

impl Report {
    pub(crate) fn of(run: &Run, solved: &Solved) -> Report {
        let manifest = &run.manifest;
        let trial = Trial::of(run);
        let rounds = Trial::rounds_that_count(trial.as_ref(), manifest);
        let matches: Vec<Match> = (1..=rounds).flat_map(|round| manifest.matches(round)).collect();
        let exams = manifest.exams();
        let mut listed = HashSet::new();
        let mut on_file = |matches: &[Match]| -> Vec<Fixture> {
            let fixtures = manifest.fixtures(matches).into_flattened().into_iter();
            fixtures
                .filter(|fixture| run.games.get(fixture.id).is_some() && listed.insert(fixture.id))
                .collect()
        };
        let (played, graded) = (on_file(&matches), on_file(&exams));

        let mut seen = HashSet::new();
        let distinct: Vec<_> = games(run, &played)
            .filter(|(fixture, game)| seen.insert((fixture.seats, game.course())))
            .collect();
        let ratings = bradley_terry(manifest.players.len(), &meetings(&distinct));
        let scores = tally(run, &matches);
        let mut standings: Vec<Standing> = Vec::new();
        for role in [Role::Entrant, Role::Opponent] {
            let mut players = manifest.in_role(role);
            players.sort_by_key(|&player| &manifest.players[player].name);
            rank(&mut players, &scores);
            for player in players {
                let mut standing = Standing::new(run, player, &scores[player], ratings[player]);
                let level = |above: &&Standing| {
                    (above.match_points, above.margin) == (standing.match_points, standing.margin)
                };
                standing.rank =
                    standings.last().filter(level).map_or(standings.len() + 1, |above| above.rank);
                standing.grade = grade(run, solved, player, &exams);
                standings.push(standing);
            }
        }
        Report {
            games: played.len(),
            games_left: Cost::of(run).games,
            repeats: played.len() - distinct.len(),
            standings,
            forfeits: forfeits(run, games(run, &played).chain(games(run, &graded))),
            sprt: trial.map(|trial| SprtReport::new(run, &trial)),
            played,
            graded,
        }
    }
}

pub(crate) fn games<'a>(
    run: &'a Run,
    fixtures: &'a [Fixture],
) -> impl Iterator<Item = (&'a Fixture, &'a Game)> {
    fixtures.iter().filter_map(|fixture| Some((fixture, run.games.get(fixture.id)?)))
}

fn meetings(games: &[(&Fixture, &Game)]) -> Vec<Meeting> {
    let mut meetings = BTreeMap::new();
    for (fixture, game) in games {
        let meeting = meetings.entry(fixture.seats).or_insert(Meeting {
            players: fixture.seats,
            games: 0.0,
            points: 0.0,
        });
        meeting.games += 1.0;
        meeting.points += f64::from(game.margin.signum() + 1) / 2.0;
    }
    meetings.into_values().collect()
}

fn forfeits<'a>(run: &Run, games: impl Iterator<Item = (&'a Fixture, &'a Game)>) -> Vec<Forfeits> {
    let mut by_name: BTreeMap<&str, Vec<Forfeits>> = BTreeMap::new();
    for ((&example, game), side) in games.flat_map(|game| Side::BOTH.map(|side| (game, side))) {
        let Some(forfeit) = game.forfeit_by(side) else { continue };
        let player = &run.manifest.players[example.seats[side.index()]];
        let name = &player.name;
        let known = by_name.entry(name).or_default();
        match known.iter_mut().find(|known| known.reason == forfeit.reason) {
            Some(known) => known.games += 1,
            None => {
                let detail = player.failure.clone().unwrap_or_else(|| forfeit.detail.to_string());
                known.push(Forfeits {
                    player: example.seats[side.index()],
                    name: name.clone(),
                    reason: forfeit.reason,
                    games: 1,
                    detail,
                    example,
                });
            }
        }
    }
    by_name.into_values().flatten().collect()
}

impl Standing {
    fn new(run: &Run, player: usize, score: &Score, rating: Option<Rating>) -> Standing {
        let rating_note = Counts::Games([score.losses, score.draws, score.wins].map(u64::from)).sameness();
        let rating = rating.filter(|_| rating_note.is_none());
        Standing {
            player,
            rank: 0,
            name: run.manifest.players[player].name.clone(),
            games: score.games(),
            wins: score.wins,
            draws: score.draws,
            losses: score.losses,
            match_points: f64::from(score.half_points) / 2.0,
            margin: score.margin,
            rating: rating.map(|rating| rounded(rating.elo, 1)),
            rating_margin: rating.map(|rating| rounded(rating.margin, 1)),
            rating_note,
            forfeits: score.forfeits,
            cpu: rounded(score.cpu, 3),
            worst_cpu: rounded(score.worst_cpu, 3),
            grade: None,
        }
    }
}

impl SprtReport {
    fn new(run: &Run, trial: &Trial) -> SprtReport {
        let entrants = run.manifest.in_role(Role::Entrant).into_iter();
        SprtReport {
            players: entrants.map(|player| run.manifest.players[player].name.clone()).collect(),
            sprt: trial.sprt,
            pairs: trial.pairs,
            llr: trial.llr,
            decision: Sprt::decide(trial.llr),
            end: trial.end,
            elo: Counts::Pairs(trial.pairs).elo(),
        }
    }
}
