//! A run's figures, in the form that `--json` prints.

use std::{
    collections::{BTreeMap, HashSet},
    mem::take,
};

use kalah::{Capture, Side};
use serde::Serialize;

use super::{
    copies::{Copies, copies},
    diagnoses::Diagnoses,
    grade::{Grade, grades},
};
use crate::{
    check::Findings,
    entry::LeftOut,
    game::record::Reason,
    player::{Player, Status, Student, fingerprint::digest},
    process::Meter,
    stats::{Counts, Decision, Elo, Meeting, Rating, Sprt, bradley_terry},
    support::text::rounded,
    tournament::{
        Cost, Fixture, Forfeit, GameSummary, Match, Ranked, Role, Run, Score, SprtEnd, SprtState,
        grading::Solved, ranking, tally,
    },
};

/// The folder of the students' pages, in the run's.
pub(super) const FEEDBACK: &str = "feedback";

#[derive(Serialize)]
pub(crate) struct Report {
    pub held: Vec<Held>,
    pub capture: Capture,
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
    pub copies: Vec<Copies>,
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

/// An entry that cannot play, by no fault of its author's as far as we can tell.
#[derive(Serialize)]
pub(crate) struct Held {
    #[serde(skip)]
    pub player: usize,
    pub name: String,
    pub reason: String,
    pub remedy: String,
}

#[derive(Serialize)]
pub(crate) struct Standing {
    #[serde(skip)]
    pub player: usize,
    /// Its games on file: those of the tournament, and then the graded ones.
    #[serde(skip)]
    pub seats: Vec<(Fixture, Side)>,
    /// Among the players of its role. One that is held has none.
    pub rank: Option<usize>,
    /// The ranks that a round robin would likely give, where none was played.
    pub rank_low: Option<usize>,
    pub rank_high: Option<usize>,
    pub name: String,
    pub alias: String,
    pub role: Role,
    pub status: &'static str,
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
    pub check: Option<Findings>,
    /// The path of its page, from the run's folder.
    pub feedback: Option<String>,
}

/// One player's forfeits for one cause, with the first as an example.
#[derive(Serialize)]
pub(crate) struct Forfeits {
    #[serde(skip)]
    pub player: usize,
    pub name: String,
    pub reason: Reason,
    pub games: u32,
    pub detail: String,
    #[serde(skip)]
    pub example: (Fixture, Side),
    #[serde(skip)]
    pub first: Forfeit,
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
        let (scores, mut grades) = (tally(run, &matches), grades(run, solved));
        let mut checks = Diagnoses::read(run).by_player(run);
        let mut seats = vec![Vec::new(); manifest.players.len()];
        let mut meters = Vec::new();
        for (&fixture, game) in games(run, &played).chain(games(run, &graded)) {
            for seat in Side::BOTH {
                seats[fixture.seats[seat.index()]].push((fixture, seat));
                meters.extend(game.meter_of(seat).filter(|meter| !meters.contains(meter)));
            }
        }
        let is_graded = !manifest.in_role(Role::Examiner).is_empty();
        let ranked =
            [Role::Entrant, Role::Opponent].into_iter().flat_map(|role| ranking(run, &matches, role));
        let standing = |ranked @ Ranked { player, .. }| Standing {
            grade: grades[player].take(),
            check: checks[player].take(),
            feedback: (is_graded && manifest.players[player].role == Role::Entrant)
                .then(|| feedback_path(run, player)),
            ..Standing::new(run, ranked, &scores[player], ratings[player], take(&mut seats[player]))
        };
        let standings = Vec::from_iter(ranked.map(standing));
        let mut forfeits = Vec::from_iter(standings.iter().flat_map(|row| forfeits(run, row)));
        forfeits.sort_by(|a, b| a.name.cmp(&b.name).then(b.games.cmp(&a.games)));
        Report {
            held: held(run),
            capture: manifest.game.capture,
            games: played.len(),
            games_left: Cost::of(run).games,
            repeats: played.len() - distinct.len(),
            swaps: games(run, &played).filter(|(_, game)| game.swapped).count(),
            meters,
            standings,
            copies: copies(run),
            forfeits,
            left_out: manifest.left_out.clone(),
            sprt: test.map(|test| SprtReport::new(run, &test)),
            is_graded,
            matches,
            played,
            graded,
        }
    }

    /// Those that are not held.
    pub(super) fn ranked(&self) -> impl Iterator<Item = &Standing> {
        self.standings.iter().filter(|row| row.rank.is_some())
    }
}

/// A mark that is set by hand settles an entry.
fn held(run: &Run) -> Vec<Held> {
    let players = run.manifest.players.iter().enumerate().filter(|(_, player)| player.mark.is_none());
    let held = players.filter_map(|(number, Player { name, status, .. })| {
        let Status::Held { reason, remedy } = status else { return None };
        let remedy = with_override(remedy, name);
        Some(Held { player: number, name: name.clone(), reason: reason.clone(), remedy })
    });
    held.collect()
}

/// Makes the keys in a remedy a whole table, which can be pasted into a file.
fn with_override(remedy: &str, name: &str) -> String {
    let head = format!("[[override]]\nname = {}", toml::Value::from(name));
    let mut lines = Vec::from_iter(remedy.lines());
    if let Some(first_key) = lines.iter().position(|line| line.parse::<toml::Table>().is_ok()) {
        lines.insert(first_key, &head);
    }
    lines.join("\n")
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

fn forfeits(run: &Run, row: &Standing) -> Vec<Forfeits> {
    let mut causes = BTreeMap::new();
    for (fixture, game, seat) in row.own_games(run) {
        let Some(forfeit) = game.forfeit_by(seat) else { continue };
        let first = || Forfeits {
            player: row.player,
            name: row.name.clone(),
            reason: forfeit.reason,
            games: 0,
            detail: run.manifest.players[row.player]
                .status
                .reason()
                .map_or_else(|| forfeit.words(), str::to_owned),
            example: (fixture, seat),
            first: forfeit.clone(),
        };
        causes.entry(forfeit.cause()).or_insert_with(first).games += 1;
    }
    causes.into_values().collect()
}

impl Standing {
    pub(super) fn own_games<'a>(
        &'a self,
        run: &'a Run,
    ) -> impl Iterator<Item = (Fixture, &'a GameSummary, Side)> {
        self.seats.iter().filter_map(|&(fixture, seat)| Some((fixture, run.games.get(fixture.id)?, seat)))
    }

    fn new(
        run: &Run,
        Ranked { player, rank, projected_points, range }: Ranked,
        score: &Score,
        rating: Option<Rating>,
        seats: Vec<(Fixture, Side)>,
    ) -> Standing {
        let is_unmetered = |&&(fixture, seat): &&(Fixture, Side)| {
            run.games.get(fixture.id).is_some_and(|game| game.is_unmetered(seat))
        };
        let rating_note = Counts::Games([score.losses, score.draws, score.wins].map(u64::from)).sameness();
        let rating = rating.filter(|_| rating_note.is_none());
        let entry = &run.manifest.players[player];
        Standing {
            player,
            projected_points,
            rank: (!entry.status.is_held()).then_some(rank),
            rank_low: range.map(|range| range[0]),
            rank_high: range.map(|range| range[1]),
            name: entry.name.clone(),
            alias: run.manifest.alias(player),
            role: entry.role,
            status: match entry.status {
                Status::Ready => "ready",
                Status::Failed { .. } => "failed",
                Status::Held { .. } => "held",
            },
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
            unmetered_games: seats.iter().filter(is_unmetered).count() as u64,
            seats,
            grade: None,
            check: None,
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
