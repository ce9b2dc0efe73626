//! A page for each student, which names no other.

use std::{collections::HashSet, fs};

use anyhow::{Context, Result};
use kalah::Side;

use super::{
    html::{self, Page},
    replay::{Replay, link},
    sections::{ABOUT, Section, about, mistake_cells, rules, unmetered_line},
    standings::{FEEDBACK, Report, Standing, games},
    table::{Cell, TextTable},
};
use crate::{
    support::{
        files::replace_file,
        text::{self, counted},
    },
    tournament::{Fixture, GameSummary, Role, Run},
};

const COSTLIEST_MOVES: usize = 5;

type OwnGame<'a> = (&'a Fixture, &'a GameSummary, Side);

/// Also removes the pages of players that were withdrawn.
pub(super) fn write(run: &Run, report: &Report) -> Result<()> {
    let folder = run.folder.join(FEEDBACK);
    let failed = || format!("cannot write to {}", text::escape_path(&folder));
    fs::create_dir_all(&folder).with_context(failed)?;
    let mut own_games = vec![Vec::new(); run.manifest.players.len()];
    for (fixture, game) in games(run, &report.graded).chain(games(run, &report.played)) {
        Side::BOTH
            .iter()
            .for_each(|&seat| own_games[fixture.seats[seat.index()]].push((fixture, game, seat)));
    }
    let mut written = HashSet::new();
    for (row, file) in report.standings.iter().filter_map(|row| Some((row, row.feedback.as_ref()?))) {
        let (path, own_games) = (run.folder.join(file), &mut own_games[row.player]);
        // The order of the fixtures would tell who the other players are.
        own_games.sort_by_cached_key(|(fixture, ..)| (fixture.round, fixture.id.to_string()));
        replace_file(&path, page(run, report, row, own_games)?.as_bytes())?;
        written.insert(path);
    }
    for path in fs::read_dir(&folder).with_context(failed)?.flatten().map(|entry| entry.path()) {
        if !written.contains(&path)
            && path.is_file()
            && fs::read_to_string(&path).is_ok_and(|old| html::is_ours(&old))
        {
            fs::remove_file(&path).with_context(failed)?;
        }
    }
    Ok(())
}

fn page(run: &Run, report: &Report, row: &Standing, own_games: &[OwnGame]) -> Result<String> {
    let players = &run.manifest.players;
    let log = fs::read(run.folder.join(format!("builds/{}.log", players[row.player].fingerprint))).ok();
    let name_of = |player: usize| match players[player].role {
        role if role == Role::Examiner || player == row.player => players[player].name.as_str(),
        _ => "another player",
    };
    let mut replay = Replay::new(run, &name_of, &[row]);
    own_games.iter().for_each(|&(fixture, game, _)| replay.add(fixture, game));
    Page {
        title: format!("Kalah feedback: {}", row.name),
        summary: summary(run, report, row, own_games),
        sections: [forfeits(run, row, own_games), costliest_moves(row)].into_iter().flatten().collect(),
        build_log: log.map(|log| text::escape_lines(&String::from_utf8_lossy(&log))),
        replay,
        has_cross_table: false,
    }
    .to_html()
}

fn summary(run: &Run, report: &Report, row: &Standing, own_games: &[OwnGame]) -> Vec<String> {
    let mut lines = Vec::new();
    match (&row.grade, &run.manifest.players[row.player].status) {
        (Some(grade), _) => lines.extend([
            format!("Mark: {:.1} of 100 (95% interval {}).", grade.mark.mark, grade.mark.interval()),
            format!(
                "It is for the share of the stones that your player won in {} against built-in opponents. Two \
                 thirds of them, or perfect play, earn 100. A forfeit wins none.",
                counted(grade.games as u64, "game")
            ),
            format!(
                "Against perfect play it lost {}{:.2} stones a game, in the {} that were solved.",
                about(grade.losses.exact),
                grade.losses.stones_lost,
                grade.losses.solved_games,
            ),
        ]),
        (None, crate::player::Status::Held { reason, .. }) => lines.push(format!("No mark, which is not your fault: it {reason}")),
        (None, _) => lines.push("No mark yet: the grading is unfinished.".to_owned()),
    }
    if report.games_left > 0 {
        lines.push("Unfinished: the tournament has games still to play.".to_owned());
    }
    let cpu = own_games.iter().map(|&(_, game, seat)| game.cpu_of(seat));
    let (mean, worst) = (cpu.clone().sum::<f64>() / own_games.len().max(1) as f64, cpu.fold(0.0, f64::max));
    lines.push(format!(
        "CPU: {mean:.2} s a game, and {worst:.2} s at most, in {}.",
        counted(own_games.len() as u64, "game")
    ));
    lines.extend(unmetered_line(&[row]));
    lines.push(format!("Rules: {}.", rules(run)));
    lines
}

fn forfeits(run: &Run, row: &Standing, own_games: &[OwnGame]) -> Option<Section> {
    let mut causes: Vec<(_, usize, String)> = Vec::new();
    for &(fixture, game, seat) in own_games {
        let Some(forfeit) = game.forfeit_by(seat) else { continue };
        let cause =
            (forfeit.reason, run.manifest.players[row.player].status.reason().unwrap_or(&forfeit.detail));
        match causes.iter_mut().find(|(known, ..)| *known == cause) {
            Some((_, games, _)) => *games += 1,
            None => causes.push((cause, 1, link(fixture, seat, None))),
        }
    }
    let mut table = TextTable::new(&["<Reason", "Games", "<Cause"]);
    for ((reason, detail), games, link) in causes {
        table.add([
            Cell::linked(reason.to_string(), Some(link)),
            games.to_string().into(),
            Cell::lines(detail),
        ]);
    }
    let help = "Each forfeit, with those of one cause together. A reason opens such a game at its end.";
    Section::of("forfeits", "Forfeits", help, table)
}

fn costliest_moves(row: &Standing) -> Option<Section> {
    let mut table = TextTable::new(&["<Move", "Cost", "<Position", "<Opponent"]);
    let mut seen = HashSet::new();
    let mistakes = row.grade.as_ref()?.losses.mistakes.iter().filter(|mistake| seen.insert(mistake.position));
    for mistake in mistakes.take(COSTLIEST_MOVES) {
        table.add(mistake_cells(mistake).into_iter().chain([mistake.opponent.clone().into()]));
    }
    let help = format!("The cost is how many stones of margin the better move would have kept. {ABOUT}");
    Section::of("moves", "Costliest moves", &help, table)
}
