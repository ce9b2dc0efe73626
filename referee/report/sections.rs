//! The report's words and tables, which the terminal and the page share.

use kalah::Side;

use super::{
    grade::Mistake,
    replay::link,
    standings::{Report, SprtReport, Standing},
    table::{Cell, TextTable},
};
use crate::{
    analysis::move_name,
    game::record::Reason,
    player::Private,
    support::text::{counted, escape},
    tournament::{Role, Run, SprtEnd},
};

pub(super) const ABOUT: &str =
    "A figure after \"about\" is an estimate: it was not proven in the time allowed.";

pub(crate) struct Section {
    pub id: &'static str,
    pub heading: &'static str,
    pub help: String,
    pub table: TextTable,
}

impl Section {
    /// None if the table is empty.
    pub(super) fn of(
        id: &'static str,
        heading: &'static str,
        help: &str,
        table: TextTable,
    ) -> Option<Section> {
        (!table.rows.is_empty()).then(|| Section { id, heading, help: help.to_owned(), table })
    }
}

pub(crate) fn summary(run: &Run, report: &Report) -> Vec<String> {
    let mut lines = vec![format!(
        "{}, {}, {}; {}.",
        counted(report.standings.len() as u64, "player"),
        run.manifest.plan.format,
        counted(report.games as u64, "game"),
        rules(run),
    )];
    let unmarked =
        report.standings.iter().filter(|row| row.feedback.is_some() && row.grade.is_none()).count();
    if report.games_left > 0 {
        lines.push(format!("Unfinished: up to {} still to play.", counted(report.games_left, "game")));
    } else if unmarked > 0 {
        let players = counted(unmarked as u64, "player");
        lines.push(format!(
            "Unfinished: no mark for {players}, for want of a build tool or of `report --grade`."
        ));
    }
    if report.repeats > 0 {
        let repeats = counted(report.repeats as u64, "game");
        lines.push(format!(
            "{repeats} only repeated an earlier one move for move; the ratings count each once."
        ));
    }
    if !report.meters.is_empty() {
        let meters: Vec<String> = report.meters.iter().map(ToString::to_string).collect();
        lines.push(format!("CPU meter: {}.", meters.join(", ")));
    }
    lines.extend(unmetered_line(&Vec::from_iter(&report.standings)));
    if report.swaps > 0 {
        let games = counted(report.swaps as u64, "game");
        lines.push(format!(
            "The players swapped sides in {games}; each result is credited to the player that earned it."
        ));
    }
    lines.extend(report.sprt.iter().flat_map(|test| test_lines(run, test)));
    lines
}

pub(super) fn rules(run: &Run) -> String {
    let game = &run.manifest.game;
    let board = match game.start() {
        Ok(start) if game.position.is_some() => format!("from {start}"),
        _ => format!("{} bowls, {} stones", game.bowls, game.stones),
    };
    let pie = if game.pie { ", pie rule" } else { "" };
    let openings = if run.manifest.plan.openings { ", paired openings" } else { "" };
    format!("{board}, capture {}{pie}, {} s of CPU a game{openings}", game.capture, game.budget)
}

pub(super) fn unmetered_line(rows: &[&Standing]) -> Option<String> {
    let flagged = rows.iter().filter(|row| row.unmetered_games > 0);
    let flagged = flagged.map(|row| format!("{} ({})", row.name, counted(row.unmetered_games, "game")));
    let names = flagged.reduce(|all, next| format!("{all}, {next}"))?;
    Some(format!(
        "Warning: the CPU of {names} may be too low, for children that were not waited for. --sandbox counts those."
    ))
}

fn test_lines(run: &Run, test: &SprtReport) -> Vec<String> {
    let by_proxy = !run.manifest.in_role(Role::Opponent).is_empty();
    let how = if by_proxy { "by their margins against the same opponents" } else { "head to head" };
    let pairs = counted(test.pairs.iter().sum(), "distinct pair");
    let why = match test.end {
        Some(SprtEnd::Limit) => " at the limit; more --rounds would go on",
        Some(SprtEnd::Repeats) if by_proxy => ": the games only repeat",
        Some(SprtEnd::Repeats) => ": the games only repeat; try --against panel",
        Some(SprtEnd::Decided) | None => "",
    };
    vec![
        format!("{}, {how}: {pairs} {:?}", test.players.join(" over "), test.pairs),
        test.elo.to_string(),
        format!("{}{why}", test.sprt.describe(test.llr)),
    ]
}

pub(crate) fn sections(run: &Run, report: &Report) -> Vec<Section> {
    let mut help =
        "A point for each two-game match won on total margin. Ratings are Bradley-Terry Elo with 95% \
                    intervals. A name opens that player's games."
            .to_owned();
    if report.standings.iter().any(|row| row.projected_points.is_some()) {
        help += " A Swiss goes by projected points: those that a player has won or can expect, if it met everyone.";
    }
    if report.standings.iter().any(|row| row.rank_low.is_some()) {
        help += " A round robin would put a player within its likely ranks about nine times in ten.";
    }
    let apart = "These met the players above and not each other, so they have no rank among them.";
    let mut left_out = TextTable::new(&["<File", "<Why"]);
    run.manifest.left_out.iter().for_each(|file| left_out.add([file.name.clone(), file.reason.clone()]));
    let sections = [
        Section::of("standings", "Standings", &help, standings(report, Role::Entrant)),
        Section::of("opponents", "Opponents", apart, standings(report, Role::Opponent)),
        marks(report),
        forfeits(report),
        Section::of("left-out", "Left out", "These were found among the players, and are not one.", left_out),
    ];
    sections.into_iter().flatten().collect()
}

fn standings(report: &Report, role: Role) -> TextTable {
    let mut table = TextTable::new(&[
        "Rank",
        "<Player",
        "Likely rank",
        "Projected",
        "Points",
        "Margin",
        "Games",
        "Won",
        "Drawn",
        "Lost",
        "Forfeits",
        "Rating",
        "CPU",
        "Worst CPU",
    ]);
    for row in report.standings.iter().filter(|row| row.role == role) {
        let rating = row
            .rating
            .zip(row.rating_margin)
            .map(|(elo, margin)| format!("{:+} ± {margin:.0}", elo.round() + 0.0));
        let rank = if role == Role::Entrant { row.rank.to_string() } else { String::new() };
        let scores = [
            row.rank_low
                .zip(row.rank_high)
                .map(|(low, high)| if low == high { low.to_string() } else { format!("{low}-{high}") })
                .unwrap_or_default(),
            row.projected_points.map(|points| format!("{points:.2}")).unwrap_or_default(),
            format!("{:.1}", row.match_points),
            format!("{:+}", row.margin),
        ];
        let counts =
            [row.games, row.wins, row.draws, row.losses, row.forfeits].map(|count| count.to_string());
        let rest = [
            rating.or(row.rating_note.map(str::to_owned)).unwrap_or_default(),
            format!("{:.2} s", row.cpu),
            format!("{:.2} s", row.worst_cpu),
        ];
        let figures = scores.into_iter().chain(counts).chain(rest).map(Cell::from);
        table.add([rank.into(), name_cell(row)].into_iter().chain(figures));
    }
    table.without_empty_columns()
}

fn name_cell(row: &Standing) -> Cell {
    Cell::linked(row.name.clone(), row.first_game.map(|(fixture, seat)| link(&fixture, seat, Some(0))))
}

fn marks(report: &Report) -> Option<Section> {
    let mut marked: Vec<(&Standing, _)> =
        report.standings.iter().filter_map(|row| Some((row, row.grade.as_ref()?))).collect();
    marked.sort_by(|(_, a), (_, b)| b.mark.mark.total_cmp(&a.mark.mark));
    let mut table = TextTable::new(&[
        "<Player",
        "Mark",
        "95% interval",
        "Late",
        "Forfeits",
        "Stones lost",
        "<Worst move",
        "Cost",
        "<Position",
    ]);
    for (row, grade) in &marked {
        let losses = &grade.losses;
        let figures = [
            format!("{:.1}", grade.mark.mark),
            grade.mark.interval(),
            if row.students.iter().any(|student| student.late) { "late" } else { "" }.to_owned(),
            grade.forfeits.to_string(),
            format!("{}{:.2}", about(losses.exact), losses.stones_lost),
        ];
        let none = ["none", "", ""].map(|text| text.to_owned().into());
        let worst = losses.worst_move.as_ref().map_or(none, mistake_cells);
        table.add([name_cell(row)].into_iter().chain(figures.map(Cell::from)).chain(worst));
    }
    let help = format!(
        "The mark is for the share of the stones won in {} against the panel: two thirds of them, or perfect \
         play, earn 100. Stones lost are what a game's moves gave away against perfect play. {ABOUT}",
        counted(marked.first()?.1.games as u64, "game")
    );
    Section::of("marks", "Marks", &help, table.without_empty_columns())
}

/// The move with a better one, its cost and its position.
pub(super) fn mistake_cells(mistake: &Mistake) -> [Cell; 3] {
    let moves = format!("{} instead of {}", move_name(mistake.played), move_name(mistake.best));
    [
        Cell::linked(moves, Some(link(&mistake.fixture, mistake.seat, Some(mistake.at)))),
        format!("{}{}", about(mistake.exact), mistake.lost).into(),
        mistake.position.to_string().into(),
    ]
}

/// What stands before a figure that is an estimate.
pub(crate) fn about(exact: bool) -> &'static str {
    if exact { "" } else { "about " }
}

fn forfeits(report: &Report) -> Option<Section> {
    let mut table = TextTable::new(&["<Player", "<Reason", "Games", "<First case"]);
    for row in &report.forfeits {
        let seat = if row.example.seats[0] == row.player { Side::Min } else { Side::Max };
        let reason = Cell::linked(row.reason.to_string(), Some(link(&row.example, seat, None)));
        table.add([row.name.clone().into(), reason, row.games.to_string().into(), Cell::lines(&row.detail)]);
    }
    let help =
        "A forfeit loses the game by all the stones, and loses its match. Graded games are counted here too.";
    Section::of("forfeits", "Forfeits", help, table)
}

/// A player that works in a single game may crash here for want of a file that lies beside it.
pub(crate) fn missing_files_hint(run: &Run, report: &Report) -> Option<String> {
    let is_bare = |player: usize| {
        run.manifest.players[player].command().is_some_and(|command| command.private == Private::Files)
    };
    let always_crashes = |name: &str, games: u32| {
        report
            .forfeits
            .iter()
            .any(|row| row.name == name && row.reason == Reason::Crash && row.games >= games)
    };
    let row =
        report.standings.iter().find(|row| is_bare(row.player) && always_crashes(&row.name, row.games))?;
    Some(format!(
        "Hint: {} runs with only the files that its command names. If it needs more, give it a folder.",
        escape(&row.name)
    ))
}

/// The report for a terminal. `gradebooks` is none if the files could not be written.
pub(crate) fn to_text(run: &Run, report: &Report, gradebooks: Option<&[&str]>) -> String {
    let mut parts = vec![crate::support::text::escape_lines(&summary(run, report).join("\n"))];
    parts.extend(
        sections(run, report).iter().map(|section| format!("{}\n{}", section.heading, section.table)),
    );
    parts.extend(missing_files_hint(run, report));
    if let Some(gradebooks) = gradebooks {
        let here = std::env::current_dir().unwrap_or_default();
        let shown = |file: &str| {
            crate::support::text::escape_path(
                &run.folder.strip_prefix(&here).unwrap_or(&run.folder).join(file),
            )
        };
        let mut lines = vec![format!("The cross table and every game are in {}", shown("report.html"))];
        lines
            .extend(report.is_graded.then(|| format!("A page for each student is in {}", shown("feedback"))));
        lines.extend(
            gradebooks.iter().map(|file| format!("The marks for the course site are in {}", shown(file))),
        );
        parts.push(lines.join("\n"));
    }
    parts.join("\n\n")
}
