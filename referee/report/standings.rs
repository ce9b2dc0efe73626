//! A run's figures, in the form that `--json` prints.

use std::collections::{BTreeMap, HashSet};

use kalah::Side;
use serde::Serialize;

use super::{
    grade::{Grade, graded_matches},
    solved::Solved,
};
use crate::{
    entry::LeftOut,
    game::record::Reason,
    player::{Student, fingerprint::digest},
    process::Meter,
    stats::{Counts, Decision, Elo, Meeting, Rating, Sprt, bradley_terry},
    support::text::rounded,
    tournament::{
        Cost, Fixture, GameSummary, Match, Ranked, Role, Run, Score, SprtEnd, SprtState, ranking, tally,
    },
};

/// The folder of the students' pages, in the run's.
pub(super) const FEEDBACK: &str = "feedback";

#[derive(Serialize)]
pub(crate) struct Report {
    /// The games that count for the standings.
    pub games: usize,
    /// The most that may still be played, the panel's included.
    pub games_left: u64,
    /// How many of `games` are the very same as an earlier one, and so are left out of the ratings.
    pub repeats: usize,
    /// In how many of `games` the players swapped sides.
    pub swaps: usize,
    /// The meters that read the programs' CPU.
    pub meters: Vec<Meter>,
    /// The entrants by rank, and then the opponents.
    pub standings: Vec<Standing>,
    pub forfeits: Vec<Forfeits>,
    pub left_out: Vec<LeftOut>,
    pub sprt: Option<SprtReport>,
    #[serde(skip)]
    pub is_graded: bool,
    /// Those that count for the standings.
    #[serde(skip)]
    pub matches: Vec<Match>,
    #[serde(skip)]
    pub played: Vec<Fixture>,
    #[serde(skip)]
    pub graded: Vec<Fixture>,
}

#[derive(Serialize)]
pub(crate) struct Standing {
    #[serde(skip)]
    pub player: usize,
    #[serde(skip)]
    pub first_game: Option<(Fixture, Side)>,
    /// Among the players of its role.
    pub rank: usize,
    /// The ranks that a round robin would likely give, where none was played.
    pub rank_low: Option<usize>,
    pub rank_high: Option<usize>,
    pub name: String,
    pub role: Role,
    pub students: Vec<Student>,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub match_points: f64,
    /// What it can expect of a round robin, in a Swiss that is ranked by that.
    pub projected_points: Option<f64>,
    pub margin: i64,
    pub rating: Option<f64>,
    pub rating_margin: Option<f64>,
    /// Why there is no rating.
    pub rating_note: Option<&'static str>,
    pub forfeits: u32,
    pub cpu: f64,
    pub worst_cpu: f64,
    /// In how many games, graded ones too, it ran children that the meter could not count in full.
    pub unmetered_games: u64,
    pub grade: Option<Grade>,
    /// The path of its page, from the run's folder.
    pub feedback: Option<String>,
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
    pub end: Option<SprtEnd>,
    #[serde(flatten)]
    pub elo: Elo,
}

impl Report {
    pub(crate) fn of(run: &Run, solved: &Solved) -> Report {
        let manifest = &run.manifest;
        let test = SprtState::of(run);
        let rounds = SprtState::rounds_that_count(test.as_ref(), manifest);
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
        let (scores, graded_matches) = (tally(run, &matches), graded_matches(run));
        let mut seated = vec![Vec::new(); manifest.players.len()];
        let mut meters = Vec::new();
        for (&fixture, game) in games(run, &played).chain(games(run, &graded)) {
            for seat in Side::BOTH {
                seated[fixture.seats[seat.index()]].push((fixture, game, seat));
                meters.extend(game.meter_of(seat).filter(|meter| !meters.contains(meter)));
            }
        }
        let standing = |ranked @ Ranked { player, .. }| Standing {
            first_game: seated[player].first().map(|&(fixture, _, seat)| (fixture, seat)),
            unmetered_games: seated[player].iter().filter(|&&(_, game, seat)| game.is_unmetered(seat)).count()
                as u64,
            // What the machine could not build has not earned a 0.
            grade: Grade::of(run, solved, &graded_matches[player])
                .filter(|_| !manifest.players[player].status.is_held()),
            feedback: (!graded_matches[player].is_empty()).then(|| feedback_path(run, player)),
            ..Standing::new(run, ranked, &scores[player], ratings[player])
        };
        let ranked =
            [Role::Entrant, Role::Opponent].into_iter().flat_map(|role| ranking(run, &matches, role));
        Report {
            games: played.len(),
            games_left: Cost::of(run).games,
            repeats: played.len() - distinct.len(),
            swaps: games(run, &played).filter(|(_, game)| game.swapped).count(),
            meters,
            standings: ranked.map(standing).collect(),
            forfeits: forfeits(run, games(run, &played).chain(games(run, &graded))),
            left_out: manifest.left_out.clone(),
            sprt: test.map(|test| SprtReport::new(run, &test)),
            is_graded: !exams.is_empty(),
            matches,
            played,
            graded,
        }
    }
}

/// The player's name as far as that is safe in a file's, and a digest of it where another's would be the same.
fn feedback_path(run: &Run, player: usize) -> String {
    let stem = |name: &str| -> String {
        name.chars().take(56).map(|c| if c.is_alphanumeric() { c } else { '_' }).collect()
    };
    let (players, name) = (&run.manifest.players, &run.manifest.players[player].name);
    let folded = stem(name).to_lowercase();
    match players.iter().filter(|other| stem(&other.name).to_lowercase() == folded).count() {
        1 => format!("{FEEDBACK}/{}.html", stem(name)),
        _ => format!("{FEEDBACK}/{}-{:016x}.html", stem(name), digest([name])),
    }
}

pub(crate) fn games<'a>(
    run: &'a Run,
    fixtures: &'a [Fixture],
) -> impl Iterator<Item = (&'a Fixture, &'a GameSummary)> {
    fixtures.iter().filter_map(|fixture| Some((fixture, run.games.get(fixture.id)?)))
}

/// A game that a player did not start says nothing of strength, and is left out.
fn meetings(games: &[(&Fixture, &GameSummary)]) -> Vec<Meeting> {
    let mut meetings = BTreeMap::new();
    let is_walkover = |game: &GameSummary| {
        Side::BOTH
            .iter()
            .any(|&seat| game.forfeit_by(seat).is_some_and(|forfeit| forfeit.reason == Reason::CannotStart))
    };
    for (fixture, game) in games.iter().filter(|(_, game)| !is_walkover(game)) {
        let meeting = meetings.entry(fixture.seats).or_insert(Meeting {
            players: fixture.seats,
            games: 0.0,
            points: 0.0,
        });
        meeting.games += 1.0;
        meeting.points += f64::from(game.margin_of(Side::Min).signum() + 1) / 2.0;
    }
    meetings.into_values().collect()
}

fn forfeits<'a>(run: &Run, games: impl Iterator<Item = (&'a Fixture, &'a GameSummary)>) -> Vec<Forfeits> {
    let mut by_name: BTreeMap<&str, Vec<Forfeits>> = BTreeMap::new();
    for ((&example, game), side) in games.flat_map(|game| Side::BOTH.map(|side| (game, side))) {
        let Some(forfeit) = game.forfeit_by(side) else { continue };
        let player = &run.manifest.players[example.seats[side.index()]];
        let name = &player.name;
        let known = by_name.entry(name).or_default();
        match known.iter_mut().find(|known| known.reason == forfeit.reason) {
            Some(known) => known.games += 1,
            None => {
                let detail = player.status.reason().unwrap_or(&forfeit.detail).to_owned();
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
    fn new(
        run: &Run,
        Ranked { player, rank, projected_points, range }: Ranked,
        score: &Score,
        rating: Option<Rating>,
    ) -> Standing {
        let rating_note = Counts::Games([score.losses, score.draws, score.wins].map(u64::from)).sameness();
        let rating = rating.filter(|_| rating_note.is_none());
        let entry = &run.manifest.players[player];
        Standing {
            player,
            first_game: None,
            projected_points,
            rank,
            rank_low: range.map(|range| range[0]),
            rank_high: range.map(|range| range[1]),
            name: entry.name.clone(),
            role: entry.role,
            students: entry.students.clone(),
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
            unmetered_games: 0,
            grade: None,
            feedback: None,
        }
    }
}

impl SprtReport {
    fn new(run: &Run, test: &SprtState) -> SprtReport {
        let entrants = run.manifest.in_role(Role::Entrant).into_iter();
        SprtReport {
            players: entrants.map(|player| run.manifest.players[player].name.clone()).collect(),
            sprt: test.sprt,
            pairs: test.pairs,
            llr: test.llr,
            decision: Sprt::decide(test.llr),
            end: test.end,
            elo: Counts::Pairs(test.pairs).elo(),
        }
    }
}
