//! The ways in which a player forfeits.

use std::fmt;

use kalah::{
    Position,
    protocol::{Protocol, course, kgp, manchester},
};
use serde::{Deserialize, Serialize};

use crate::{
    process::{Blame, Breach},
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
    MoveTime,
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
            Reason::MoveTime => "move_time",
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
    /// Whether it lacked something outside its own files, and so may do better once that is there.
    pub missing_dependency: bool,
}

impl Fault {
    pub(super) fn new(reason: Reason, detail: impl Into<String>) -> Fault {
        Fault { reason, detail: detail.into(), named: None, missing_dependency: false }
    }

    /// `played` and `legal` are in the program's own terms.
    pub(super) fn illegal_move(
        played: &str,
        why: &str,
        legal: &[impl fmt::Display],
        position: &Position,
    ) -> Fault {
        let (played, legal) = (text::shorten(played, 40), text::spaced(legal));
        let detail =
            format!("played {played}, but {why}; the legal moves were {legal}\n{}", position.diagram());
        Fault::new(Reason::IllegalMove, detail)
    }

    /// `written` is words for what came in the place of a line.
    pub(super) fn bad_output(written: &str, protocol: Protocol) -> Fault {
        let expected = match protocol {
            Protocol::Course | Protocol::Board => course::Move::EXPECTED,
            Protocol::Manchester => manchester::Action::EXPECTED,
            Protocol::Kgp => <kgp::Client as kgp::Command>::EXPECTED,
        };
        Fault::new(Reason::BadOutput, format!("wrote {written} where a move was due; expected {expected}"))
    }

    /// A line, or the start of one, that `protocol` does not allow.
    pub(super) fn bad_line(line: &[u8], protocol: Protocol) -> Fault {
        let fault = Fault::bad_output(&format!("\"{}\"", shown(line)), protocol);
        match Protocol::of_player_line(&String::from_utf8_lossy(line)).filter(|&spoken| spoken != protocol) {
            Some(Protocol::Course) => {
                fault.with_hint("a bare number is a move of the course and board protocols.")
            }
            Some(spoken) => fault.with_hint(&format!(
                "that is a line of the {spoken} protocol; write {spoken}: before its command."
            )),
            None if protocol == Protocol::Kgp => fault,
            None => fault.with_hint("only moves go to stdout; print the rest to stderr."),
        }
    }

    pub(super) fn with_hint(mut self, hint: &str) -> Fault {
        self.detail += &format!("\nHint: {hint}");
        self
    }

    /// For a program that is blocked on its input when it is to move. Flushing is no cause once it `has_spoken`.
    pub(super) fn with_reading_hint(self, protocol: Protocol, has_spoken: bool) -> Fault {
        const FLUSH: &str =
            "it is blocked reading its input. Flush stdout after each move (fflush(stdout) in C)";
        match (protocol, has_spoken) {
            (Protocol::Course, true) => self.with_hint(
                "it is blocked reading its input, so it takes this for the other side's turn. Check its rules,\n\
                 and that it moves again after a last stone in its own kalah.",
            ),
            (Protocol::Course, false) => self.with_hint(&format!(
                "{FLUSH}.\nIf it waits for a board or for START, write board: or manchester: before its command."
            )),
            (_, true) => self,
            (_, false) => self.with_hint(&format!("{FLUSH}.")),
        }
    }

    /// The fault of a program that did not start, unless the error is the machine's.
    pub(super) fn of_start(error: anyhow::Error) -> anyhow::Result<Fault> {
        let missing_dependency = match Blame::of(&error) {
            Blame::Machine => return Err(error),
            blame => blame == Blame::Dependency,
        };
        Ok(Fault {
            missing_dependency,
            ..Fault::new(Reason::CannotStart, format!("cannot start: {error:#}"))
        })
    }

    pub(super) fn of_breach(breach: Breach) -> Fault {
        let reason = if matches!(breach, Breach::Cpu { .. }) { Reason::Cpu } else { Reason::Memory };
        let fault = Fault::new(reason, breach.to_string());
        match breach {
            Breach::Memory { has_jvm: true, limit, .. } => fault.with_hint(&format!(
                "Java's garbage counts until it is collected; keep the heap well below the limit, as with -Xmx{}m.",
                limit / 2
            )),
            _ => fault,
        }
    }

    pub(super) fn with_stderr(mut self, last_lines: &[String]) -> Fault {
        if !last_lines.is_empty() {
            self.detail += &format!("\nIts stderr ended with:\n  {}", last_lines.join("\n  "));
        }
        self
    }
}

/// The start of what a program wrote, escaped.
pub(super) fn shown(bytes: &[u8]) -> String {
    const SHOWN_BYTES: usize = 80;
    let more = if bytes.len() > SHOWN_BYTES { "..." } else { "" };
    text::escape_bytes(&bytes[..bytes.len().min(SHOWN_BYTES)]) + more
}
