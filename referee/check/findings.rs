//! What a check found, as it is printed.

use std::{fmt, path::PathBuf};

use serde::Serialize;

use crate::{
    game::{belief::Mistake, record::Reason},
    support::text,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Ok,
    Warning,
    Failed,
    /// An earlier failure left nothing to judge it by.
    Untested,
}

#[derive(Serialize)]
pub(super) struct Finding {
    pub name: &'static str,
    pub status: Status,
    pub detail: String,
}

#[derive(Serialize)]
pub(crate) struct Findings {
    pub(super) player: String,
    pub fit: bool,
    /// `empty`, `opposite` or `either`; none if it could not be found.
    pub(super) capture: Option<String>,
    pub(super) games: usize,
    /// The seconds of its costliest game.
    pub(super) cpu: f64,
    /// The reason of its forfeit.
    pub(super) reason: Option<Reason>,
    pub(super) checks: Vec<Finding>,
    /// The rule that it gets wrong; several if its games do not tell them apart.
    pub(super) mistakes: Vec<Mistake>,
    pub(super) strength: Option<String>,
    pub failed_game: Option<FailedGame>,
}

/// The files of the game that a player forfeited.
#[derive(Serialize)]
pub(crate) struct FailedGame {
    pub(super) record: PathBuf,
    /// What the player read; none if it read from a socket.
    pub(super) input: Option<PathBuf>,
    /// A shell's command that feeds it that again.
    pub(super) repeat: Option<String>,
}

impl Findings {
    pub(super) fn heading(&self) -> String {
        format!("{}: {} to hand in", text::escape(&self.player), if self.fit { "fit" } else { "NOT fit" })
    }

    /// Without those that a forfeit in the first game left blank.
    pub(super) fn shown(&self) -> impl Iterator<Item = &Finding> {
        let is_blank = |check: &Finding| check.status == Status::Untested && check.name != "rules";
        self.checks.iter().filter(move |check| !is_blank(check) || self.games > 1 || self.fit)
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.heading())?;
        let mut row = |status: &str, name: &str, detail: &str| {
            write!(f, "\n  {status:<9}{name:<10}{}", detail.replace('\n', &format!("\n{:21}", "")))
        };
        for check in self.shown() {
            let status = match check.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Failed => "FAILED",
                Status::Untested => "untested",
            };
            row(status, check.name, &check.detail)?;
        }
        self.strength.iter().try_for_each(|strength| row("", "strength", strength))?;
        let Some(FailedGame { record, repeat, .. }) = &self.failed_game else { return Ok(()) };
        row("", "game", &text::escape_path(record))?;
        repeat.iter().try_for_each(|command| row("", "repeat", &text::escape(command)))
    }
}
