//! The report's words and tables, which the terminal and the page share.

use super::{
    standings::{Report, SprtReport, Standing},
    table::{Cell, TextTable},
};
use crate::{
    analysis::move_name,
    game::record::Reason,
    seat::Kind,
    submission::Private,
    support::text::{counted, escape},
    tournament::{End, Fixture, Role, Run},
};

pub(crate) struct Section {
    pub id: &'static str,
    pub heading: &'static str,
    pub help: &'static str,
    pub table: TextTable,
}

pub(crate) fn summary(run: &Run, report: &Report) -> Vec<String> {
    let (game, plan) = (&run.manifest.game, run.manifest.plan);
    let board = match game.start() {
        Ok(start) if game.position.is_some() => format!("from {start}"),
        _ => format!("{} bowls, {} stones", game.bowls, game.stones),
    };
    let mut lines = vec![format!(
        "{}, {}, {}; {board}, capture {}, {} s of CPU a game{}.",
        counted(report.standings.len() as u64, "player"),
        plan.format,
        counted(report.games as u64, "game"),
        game.capture,
        game.budget,
        if plan.openings { ", paired openings" } else { "" },
    )];
    if report.games_left > 0 {
        lines.push(format!("Unfinished: up to {} still to play.", counted(report.games_left, "game")));
    }
    if report.repeats > 0 {
        let repeats = counted(report.repeats as u64, "game");
        lines.push(format!(
            "{repeats} only repeated an earlier one move for move; the ratings count each once."
        ));
    }
    lines.extend(report.sprt.iter().flat_map(|test| test_lines(run, test)));
    lines
}

fn test_lines(run: &Run, test: &SprtReport) -> Vec<String> {
    let by_proxy = !run.manifest.in_role(Role::Opponent).is_empty();
    let how = if by_proxy { "by their margins against the same opponents" } else { "head to head" };
    let pairs = counted(test.pairs.iter().sum(), "distinct pair");
    let why = match test.end {
        Some(End::Limit) => " at the limit; more --rounds would go on",
        Some(End::Repeats) if by_proxy => ": the games only repeat",
        Some(End::Repeats) => ": the games only repeat; try --against panel",
        Some(End::Decided) | None => "",
    };
    vec![
        format!("{}, {how}: {pairs} {:?}", test.players.join(" over "), test.pairs),
        test.elo.to_string(),
        format!("{}{why}", test.sprt.describe(test.llr)),
    ]
}

pub(crate) fn sections(report: &Report) -> Vec<Section> {
    let mut sections = vec![standings(report), marks(report), forfeits(report)];
    sections.retain(|section| !section.table.rows.is_empty());
    sections
}

fn standings(report: &Report) -> Section {
    let mut table = TextTable::new(&[
        "Rank",
        "<Player",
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
    for row in &report.standings {
        let rating = row
            .rating
            .zip(row.rating_margin)
            .map(|(elo, margin)| format!("{:+} ± {margin:.0}", elo.round() + 0.0));
        let lead = [
            row.rank.to_string(),
            row.name.clone(),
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
        table.add(lead.into_iter().chain(counts).chain(rest));
    }
    let help = "A point for each two-game match won on total margin. Ratings are Bradley-Terry Elo with 95% \
                intervals.";
    Section { id: "standings", heading: "Standings", help, table }
}

fn marks(report: &Report) -> Section {
    let mut marked: Vec<(&Standing, _)> =
        report.standings.iter().filter_map(|row| Some((row, row.grade.as_ref()?))).collect();
    marked.sort_by(|(_, a), (_, b)| a.stones_lost.total_cmp(&b.stones_lost));
    let mut table =
        TextTable::new(&["<Player", "Stones lost", "Forfeits", "<Worst move", "Cost", "<Position"]);
    for (row, mark) in marked {
        let worst =
            mark.worst_move.as_ref().map_or(["none", "", ""].map(|text| text.to_owned().into()), |worst| {
                let shown = linked(
                    report,
                    format!("{} instead of {}", move_name(worst.played), move_name(worst.best)),
                    row.player,
                    &worst.fixture,
                    worst.ply,
                );
                [
                    shown,
                    format!("{}{}", about(worst.exact), worst.lost).into(),
                    worst.position.to_string().into(),
                ]
            });
        let lost = format!("{}{:.2}", about(mark.exact), mark.stones_lost);
        table.add(
            [row.name.clone(), lost, mark.forfeits.to_string()].map(Cell::from).into_iter().chain(worst),
        );
    }
    let help =
        "Stones given away in a game against the panel, by the measure of perfect play: 0 is flawless.";
    Section { id: "marks", heading: "Marks", help, table }
}

/// What stands before a figure that is an estimate.
pub(crate) fn about(exact: bool) -> &'static str {
    if exact { "" } else { "about " }
}

fn forfeits(report: &Report) -> Section {
    let mut table = TextTable::new(&["<Player", "<Reason", "Games", "<First case"]);
    for row in &report.forfeits {
        let (first, more) = row.detail.split_at(row.detail.find('\n').unwrap_or(row.detail.len()));
        let detail = Cell { more: more.to_owned(), ..first.to_owned().into() };
        let reason = linked(report, row.reason.to_string(), row.player, &row.example, usize::from(u16::MAX));
        table.add([row.name.clone().into(), reason, row.games.to_string().into(), detail]);
    }
    let help =
        "A forfeit loses the game by all the stones, and loses its match. Graded games are counted here too.";
    Section { id: "forfeits", heading: "Forfeits", help, table }
}

/// A cell that opens `player`'s game after `ply` moves, or at its end if it is shorter.
fn linked(report: &Report, text: String, player: usize, fixture: &Fixture, ply: usize) -> Cell {
    let index = report.played.iter().chain(&report.graded).position(|listed| listed.id == fixture.id);
    Cell { link: index.map(|index| format!("game={index}&move={ply}&player={player}")), ..text.into() }
}

/// A player that works in a single game may crash here for want of a file that lies beside it.
pub(crate) fn missing_files_hint(run: &Run, report: &Report) -> Option<String> {
    let is_bare = |player: usize| matches!(&run.manifest.players[player].kind, Kind::Program(program) if program.private == Private::Files);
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
