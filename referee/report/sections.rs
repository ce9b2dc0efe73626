//! The report's tables, which the terminal and the pages share.

use super::{
    audience::Audience,
    standings::{Report, Standing},
    table::{Cell, Section, TextTable},
    words::{self, ABOUT, OVERRIDES},
};
use crate::{
    check::{Check, Finding, Status},
    support::text::{counted, shorten},
    tournament::{Role, Run},
};

/// The letters of what `check` found that fit beside a mark.
const DIAGNOSIS_ROOM: usize = 60;

/// The instructor's, but for the held entries, which a terminal shows in full.
pub(super) fn sections(run: &Run, report: &Report) -> Vec<Section> {
    let mut left_out = TextTable::new(&["<File", "<Why"]);
    report
        .left_out
        .iter()
        .for_each(|file| left_out.add([file.name.clone().into(), Cell::lines(&file.reason)]));
    let left_out =
        Section::of("left-out", "Left out", "These were found among the players, and are not one.", left_out);
    let standings = standings(run, &Vec::from_iter(report.ranked()), Audience::Instructor);
    standings
        .into_iter()
        .chain([marks(run, report), copies(report), forfeits(run, report), left_out])
        .flatten()
        .collect()
}

pub(super) fn held(report: &Report) -> Option<Section> {
    let mut table = TextTable::new(&["<Player", "<Why", "<To settle it"]);
    for held in &report.held {
        let page = report.standings.iter().find(|row| row.player == held.player)?.feedback.clone();
        let why = Cell::lines(&format!("It {}", held.reason));
        table.add([Cell::linked(held.name.clone(), page), why, Cell::lines(&held.remedy)]);
    }
    let help = format!(
        "The referee could not make these play, and cannot put that down to their authors. {OVERRIDES}"
    );
    Section::of("held", "Held", &help, table)
}

/// The entrants among `rows`, and the opponents.
pub(super) fn standings(run: &Run, rows: &[&Standing], audience: Audience) -> [Option<Section>; 2] {
    let mut help =
        "A point for each two-game match won on total margin. Ratings are Bradley-Terry Elo with 95% \
                    intervals. A name opens that player's games."
            .to_owned();
    if rows.iter().any(|row| row.projected_points.is_some()) {
        help += " A Swiss goes by projected points: those that a player has won or can expect, if it met everyone.";
    }
    if rows.iter().any(|row| row.rank_low.is_some()) {
        help += " A round robin would put a player within its likely ranks about nine times in ten.";
    }
    let apart = "These met the players above and not each other, so they have no rank among them.";
    let table = |role: Role| {
        let mut table = TextTable::new(&[
            "Rank",
            "<Player",
            "Likely rank",
            "Projected",
            "Points",
            "Total margin",
            "Games",
            "Won",
            "Drawn",
            "Lost",
            "Forfeits",
            "Rating",
            "Total CPU",
            "Worst CPU",
        ]);
        rows.iter().filter(|row| row.role == role).for_each(|row| table.add(standing(run, row, audience)));
        table
    };
    [
        Section::of("standings", "Standings", &help, table(Role::Entrant)),
        Section::of("opponents", "Opponents", apart, table(Role::Opponent)),
    ]
}

fn standing(run: &Run, row: &Standing, audience: Audience) -> impl Iterator<Item = Cell> {
    let rank = row.rank.filter(|_| row.role == Role::Entrant).map(|rank| rank.to_string());
    let first_game =
        row.seats.first().filter(|_| row.games > 0).map(|&game| audience.link(run, game, Some(0)));
    let name = Cell::linked(audience.name(run, row.player), first_game);
    let rating = row
        .rating
        .zip(row.rating_margin)
        .map(|(elo, margin)| format!("{:+} ± {margin:.0}", elo.round() + 0.0));
    let scores = [
        row.rank_low
            .zip(row.rank_high)
            .map(|(low, high)| if low == high { low.to_string() } else { format!("{low}-{high}") })
            .unwrap_or_default(),
        row.projected_points.map(|points| format!("{points:.2}")).unwrap_or_default(),
        format!("{:.1}", row.match_points),
        format!("{:+}", row.margin),
    ];
    let counts = [row.games, row.wins, row.draws, row.losses, row.forfeits].map(|count| count.to_string());
    let rest = [
        rating.or(row.rating_note.map(str::to_owned)).unwrap_or_default(),
        format!("{:.2} s", row.cpu),
        format!("{:.2} s", row.worst_cpu),
    ];
    let figures = scores.into_iter().chain(counts).chain(rest).map(Cell::from);
    [rank.unwrap_or_default().into(), name].into_iter().chain(figures)
}

/// Every student but those that are held and have no mark.
fn marks(run: &Run, report: &Report) -> Option<Section> {
    let is_listed = |row: &&Standing| row.feedback.is_some() && (row.rank.is_some() || row.grade.is_some());
    let mut rows = Vec::from_iter(report.standings.iter().filter(is_listed));
    let mark = |row: &Standing| row.grade.as_ref().map_or(-1.0, |grade| grade.mark.mark);
    rows.sort_by(|a, b| mark(b).total_cmp(&mark(a)));
    let mut table = TextTable::new(&[
        "<Player",
        "Mark",
        "<Note",
        "95% interval",
        "Stones lost",
        "<Worst move",
        "Cost",
        "<Alias",
        "<Check",
    ]);
    rows.iter().for_each(|row| table.add(marked(run, row)));
    let scale = rows.iter().filter_map(|row| row.grade.as_ref()).find_map(|grade| {
        let (games, scale) = (counted(grade.games as u64, "game"), grade.working.as_ref()?.scale());
        Some(format!(
            "The mark is for the share of the stones won in {games} against the panel: {scale} earns 100. "
        ))
    });
    let help = format!(
        "{}A name opens that student's feedback. Stones lost are the margin that a game's moves gave away against \
         perfect play. {ABOUT}",
        scale.unwrap_or_default()
    );
    Section::of("marks", "Marks", &help, table)
}

fn marked(run: &Run, row: &Standing) -> [Cell; 9] {
    let grade = row.grade.as_ref();
    let worst = grade.and_then(|grade| grade.solved.as_ref()?.worst_move.as_ref());
    let [moves, cost] = worst.map(words::mistake).unwrap_or_default();
    let link = worst.map(|worst| Audience::Instructor.link(run, (worst.fixture, worst.seat), Some(worst.at)));
    // The other checks only repeat a forfeit.
    let is_diagnosis = |check: &&Finding| {
        check.status == Status::Failed && [Check::Rules, Check::Capture, Check::Search].contains(&check.name)
    };
    let diagnosis = row.check.as_ref().and_then(|findings| findings.checks.iter().find(is_diagnosis));
    let diagnosis =
        diagnosis.and_then(|check| Some(format!("{}: {}", check.name, check.detail.lines().next()?)));
    [
        Cell::linked(row.name.clone(), row.feedback.clone()),
        grade.map_or("none yet".to_owned(), |grade| format!("{:.1}", grade.mark.mark)).into(),
        note(run, row).into(),
        grade.and_then(words::interval).unwrap_or_default().into(),
        words::stones_lost(row).unwrap_or_default().into(),
        Cell::linked(moves, link),
        cost.into(),
        row.alias.clone().into(),
        shorten(&diagnosis.unwrap_or_default(), DIAGNOSIS_ROOM).into(),
    ]
}

/// What lies behind a mark, if not just the strength of play.
fn note(run: &Run, row: &Standing) -> String {
    let grade = row.grade.as_ref();
    let forfeits = grade.filter(|grade| grade.forfeits > 0);
    let notes = [
        grade.is_some_and(|grade| grade.set_by_hand).then(|| "set by hand".to_owned()),
        match run.manifest.players[row.player].status.is_ready() {
            true => forfeits.map(|grade| format!("forfeited {} of {}", grade.forfeits, grade.games)),
            false => Some("never played".to_owned()),
        },
        row.students.iter().any(|student| student.late).then(|| "late".to_owned()),
    ];
    Vec::from_iter(notes.into_iter().flatten()).join(", ")
}

fn copies(report: &Report) -> Option<Section> {
    let mut table = TextTable::new(&["<Players", "<Source"]);
    for group in &report.copies {
        let source = if group.is_starter { "the starter's, unchanged" } else { "the same" };
        table.add([group.names.join(", "), source.to_owned()]);
    }
    let help = "These differ only in white space, comments and the names of files. This changes no mark.";
    Section::of("copies", "Same source", help, table)
}

fn forfeits(run: &Run, report: &Report) -> Option<Section> {
    let mut table = TextTable::new(&["<Player", "<Cause", "Games", "<Example"]);
    for row in &report.forfeits {
        let link = Audience::Instructor.link(run, row.example, None);
        let example = match run.manifest.players[row.player].status.reason() {
            Some(reason) => format!("It {reason}"),
            None => words::forfeit(run, &row.first),
        };
        let cause = Cell::linked(row.first.cause(), Some(link));
        table.add([row.name.clone().into(), cause, row.games.to_string().into(), Cell::lines(&example)]);
    }
    let help =
        "A forfeit loses the game by all the stones, and loses its match. Graded games are counted here too.";
    Section::of("forfeits", "Forfeits", help, table)
}
