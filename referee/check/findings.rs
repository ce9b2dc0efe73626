//! What a check found, as it is printed and stored.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    game::{belief::Mistake, record::Reason},
    support::text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Check {
    Rules,
    Moves,
    Stdout,
    Flushing,
    Exit,
    Cpu,
    Memory,
    Capture,
    Coverage,
    Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Status {
    Ok,
    Warning,
    #[strum(to_string = "FAILED")]
    Failed,
    /// An earlier failure left nothing to judge it by.
    Untested,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub name: Check,
    pub status: Status,
    /// Plain text for a fixed-width font, with the player's own text escaped. The first line stands alone.
    pub detail: String,
}

/// They name no file, so a run can store them and show them to the player's author.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Findings {
    pub(super) player: String,
    pub fit: bool,
    /// Why it was not checked, if it was not. It is then neither fit nor known to be unfit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<Held>,
    /// `empty`, `opposite` or `either`; none if it could not be found.
    pub(super) capture: Option<String>,
    pub(super) games: usize,
    /// The seconds of its costliest game.
    pub(super) cpu: f64,
    /// The reason of its forfeit.
    pub(super) reason: Option<Reason>,
    pub checks: Vec<Finding>,
    /// The rule that it gets wrong; several if its games do not tell them apart.
    pub(super) mistakes: Vec<Mistake>,
    /// The same for its search.
    #[serde(default)]
    pub(super) search_bugs: Vec<String>,
    pub(super) strength: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Held {
    /// Words that follow "it".
    pub reason: String,
    pub remedy: String,
}

impl Findings {
    pub(crate) fn heading(&self) -> String {
        let verdict = match (self.fit, &self.held) {
            (true, _) => "fit to hand in",
            (false, None) => "NOT fit to hand in",
            (false, Some(_)) => "held, since the referee cannot tell whether it is fit",
        };
        format!("{}: {verdict}", text::escape(&self.player))
    }

    /// Without those that a forfeit in the first game left blank.
    pub(super) fn shown(&self) -> impl Iterator<Item = &Finding> {
        let is_blank = |check: &Finding| check.status == Status::Untested && check.name != Check::Rules;
        self.checks.iter().filter(move |check| !is_blank(check) || self.games > 1 || self.fit)
    }
}

/// One more row of printed findings.
pub(super) fn write_row(f: &mut fmt::Formatter, status: &str, name: &str, detail: &str) -> fmt::Result {
    write!(f, "\n  {status:<9}{name:<10}{}", detail.replace('\n', &format!("\n{:21}", "")))
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.heading())?;
        if let Some(Held { reason, remedy }) = &self.held {
            write_row(f, "held", "reason", &format!("it {reason}"))?;
            write_row(f, "", "remedy", remedy)?;
        }
        for check in self.shown() {
            write_row(f, &check.status.to_string(), &check.name.to_string(), &check.detail)?;
        }
        self.strength.iter().try_for_each(|strength| write_row(f, "", "strength", strength))
    }
}
