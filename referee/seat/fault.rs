//! The ways in which a player forfeits.

use std::fmt;

use kalah::Position;
use serde::{Deserialize, Serialize};

use crate::{
    process::wire::{Breach, Limits},
    support::text,
};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    Score,
    IllegalMove,
    BadOutput,
    Crash,
    Cpu,
    Silence,
    Memory,
    CannotStart,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Reason::Score => "score",
            Reason::IllegalMove => "illegal_move",
            Reason::BadOutput => "bad_output",
            Reason::Crash => "crash",
            Reason::Cpu => "cpu",
            Reason::Silence => "silence",
            Reason::Memory => "memory",
            Reason::CannotStart => "cannot_start",
        })
    }
}

/// What a player did wrong.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub reason: Reason,
    /// Words that follow the player's name, in one or more lines, with its own text escaped.
    pub detail: String,
    /// The place that an illegal move named, if it is a number that could be one.
    pub named: Option<usize>,
}

impl Fault {
    pub(super) fn new(reason: Reason, detail: impl Into<String>) -> Fault {
        Fault { reason, detail: detail.into(), named: None }
    }

    /// The legal move that a player's `number` names.
    pub(super) fn check_move(number: &str, position: &Position) -> Result<usize, Fault> {
        let named = number.parse::<i64>().ok().and_then(|number| usize::try_from(number).ok());
        // Whether a move is legal does not depend on the capture rule.
        let why = match named.map(|bowl| (bowl, position.play(bowl, kalah::Capture::Empty))) {
            Some((bowl, Ok(_))) => return Ok(bowl),
            Some((_, Err(illegal))) => illegal.to_string(),
            None => "there is no such bowl".to_owned(),
        };
        let (number, legal) = (text::shorten(number, 40), text::spaced(&position.legal_moves()));
        let detail =
            format!("played {number}, but {why}; the legal moves were {legal}\n{}", position.diagram());
        Err(Fault { reason: Reason::IllegalMove, detail, named })
    }

    pub(super) fn of_breach(breach: Breach, limits: Limits) -> Fault {
        let (reason, detail) = match breach {
            Breach::Cpu(used) => {
                let [used, budget] = [used, limits.cpu.unwrap_or_default()].map(|cpu| cpu.as_secs_f64());
                (Reason::Cpu, format!("used {used:.3} s of CPU, past its budget of {budget} s"))
            }
            Breach::Memory { mib } => (
                Reason::Memory,
                format!("held {mib} MiB, past its limit of {} MiB", limits.memory_mib.unwrap_or(0)),
            ),
            Breach::Tasks(count) => {
                let most = limits.tasks.unwrap_or(0);
                (Reason::Memory, format!("ran {count} processes and threads, past its limit of {most}"))
            }
        };
        Fault::new(reason, detail)
    }

    pub(super) fn with_stderr(mut self, last_lines: &[String]) -> Fault {
        if !last_lines.is_empty() {
            self.detail += &format!("\nIts stderr ended with:\n  {}", last_lines.join("\n  "));
        }
        self
    }
}
