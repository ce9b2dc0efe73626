//! The sentences at the head of a report, and the whole report for a terminal.

use super::{
    audience::Audience,
    files::{PAGE, PUBLIC_PAGE},
    sections::sections,
    standings::{FEEDBACK, Report, SprtReport},
    words,
};
use crate::{
    game::record::Reason,
    player::Private,
    support::text::{counted, escape, escape_lines, escape_path},
    tournament::{Role, Run, SprtEnd},
};

#[derive(Default)]
pub(super) struct Summary {
    /// What the reader must not miss.
    pub notices: Vec<String>,
    pub lines: Vec<String>,
}

impl Summary {
    pub(super) fn of(run: &Run, report: &Report, audience: Audience) -> Summary {
        let (mut notices, mut lines) = (Vec::new(), Vec::new());
        lines.push(format!(
            "{}, {}, {}; {}.",
            counted(report.ranked().count() as u64, "player"),
            run.manifest.plan.format,
            counted(report.games as u64, "game"),
            words::rules(run),
        ));
        if report.games_left > 0 {
            notices.push(format!("Unfinished: up to {} still to play.", counted(report.games_left, "game")));
        }
        if report.repeats > 0 {
            let repeats = counted(report.repeats as u64, "game");
            lines.push(format!(
                "{repeats} only repeated an earlier one move for move; the ratings count each once."
            ));
        }
        if report.swaps > 0 {
            let games = counted(report.swaps as u64, "game");
            lines.push(format!(
                "The players swapped sides in {games}; each result is credited to the player that earned it."
            ));
        }
        if audience == Audience::Instructor {
            notices.extend(words::unmetered(&report.standings));
            let meters =
                report.meters.iter().map(ToString::to_string).reduce(|all, next| format!("{all}, {next}"));
            lines.extend(meters.map(|meters| format!("CPU meter: {meters}.")));
            lines.extend(report.sprt.iter().flat_map(|test| test_lines(run, test)));
        }
        Summary { notices, lines }
    }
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

pub(super) fn held_notice(report: &Report) -> Option<String> {
    let subject = match report.held.len() {
        0 => return None,
        1 => "1 entry is".to_owned(),
        entries => format!("{entries} entries are"),
    };
    Some(format!("{subject} held, with no games{}.", if report.is_graded { " and no mark" } else { "" }))
}

/// `gradebooks` is none if the files could not be written.
pub(crate) fn to_text(run: &Run, report: &Report, gradebooks: Option<&[&str]>) -> String {
    let mut parts = Vec::from_iter(report.held.iter().map(|held| {
        let remedy = held.remedy.replace('\n', "\n    ");
        escape_lines(&format!("Held: {} {}\n  To settle it: {remedy}", escape(&held.name), held.reason))
    }));
    parts.extend((!parts.is_empty()).then(|| words::OVERRIDES.to_owned()));
    let Summary { notices, lines } = Summary::of(run, report, Audience::Instructor);
    parts.push(escape_lines(&[lines, notices].concat().join("\n")));
    parts.extend(
        sections(run, report).iter().map(|section| format!("{}\n{}", section.heading, section.table)),
    );
    parts.extend(missing_files_hint(run, report));
    parts.extend(gradebooks.map(|gradebooks| where_to_look(run, report, gradebooks)));
    // A class's tables push the first lines off the screen.
    parts.extend(held_notice(report).map(|notice| format!("{notice} See the top of this report.")));
    parts.join("\n\n")
}

fn where_to_look(run: &Run, report: &Report, gradebooks: &[&str]) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let shown = |file: &str| escape_path(&run.folder.strip_prefix(&here).unwrap_or(&run.folder).join(file));
    let mut lines = vec![
        format!("The cross table and every game are in {}", shown(PAGE)),
        format!("A page for the whole class, without names or marks, is {}", shown(PUBLIC_PAGE)),
    ];
    lines.extend(report.is_graded.then(|| format!("A page for each student is in {}", shown(FEEDBACK))));
    lines.extend(
        gradebooks.iter().map(|file| format!("The marks for the course site are in {}", shown(file))),
    );
    lines.join("\n")
}

/// A player that works in a single game may crash here for want of a file that lies beside it.
fn missing_files_hint(run: &Run, report: &Report) -> Option<String> {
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
