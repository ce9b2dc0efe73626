//! The phrases that several forms of the report share.

use super::{
    grade::{Grade, Mistake},
    standings::Standing,
};
use crate::{
    analysis::move_name,
    support::text::counted,
    tournament::{Forfeit, Role, Run},
};

pub(super) const ABOUT: &str =
    "A figure after \"about\" is an estimate: it was not proven in the time allowed.";

pub(super) const OVERRIDES: &str = "Put an [[override]] in a TOML file, name that file after the players, and add \
    --update. With `mark = N` it sets a mark by hand.";

/// What stands before a figure that is an estimate.
pub(crate) fn about(exact: bool) -> &'static str {
    if exact { "" } else { "about " }
}

/// For a page, which draws the board itself. In a graded run, `check` knows better than one game's guess at the
/// capture rule.
pub(super) fn forfeit(run: &Run, Forfeit { side, fault, .. }: &Forfeit) -> String {
    let is_graded = run.manifest.players.iter().any(|player| player.role == Role::Examiner);
    if is_graded { format!("{side} {:#}", fault.without_capture_hint()) } else { format!("{side} {fault:#}") }
}

/// The move with a better one, and its cost.
pub(super) fn mistake(mistake: &Mistake) -> [String; 2] {
    [
        format!("{} instead of {}", move_name(mistake.played), move_name(mistake.best)),
        format!("{}{}", about(mistake.exact), mistake.lost),
    ]
}

/// None for a mark that owes nothing to chance.
pub(super) fn interval(grade: &Grade) -> Option<String> {
    (!grade.set_by_hand && grade.forfeits < grade.games).then(|| grade.mark.interval())
}

/// The mean for a game. There is none beside forfeits, whose cost would be taken for that of weak moves.
pub(super) fn stones_lost(row: &Standing) -> Option<String> {
    let losses = row.grade.as_ref().filter(|grade| grade.forfeits == 0)?.solved.as_ref()?;
    Some(format!("{}{:.2}", about(losses.exact), losses.stones_lost))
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

/// A warning, if the meter missed some of these players' CPU.
pub(super) fn unmetered<'a>(rows: impl IntoIterator<Item = &'a Standing>) -> Option<String> {
    let flagged = rows.into_iter().filter(|row| row.unmetered_games > 0);
    let flagged = flagged.map(|row| format!("{} ({})", row.name, counted(row.unmetered_games, "game")));
    let names = flagged.reduce(|all, next| format!("{all}, {next}"))?;
    Some(format!(
        "Warning: the CPU of {names} may be too low, for children that were not waited for. The sandbox counts those."
    ))
}
