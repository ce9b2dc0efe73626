//! The ways in which a player forfeits. A fault is data, which records keep; its words are made when it is shown.

use std::fmt;

use kalah::{
    Capture, Position,
    protocol::{Hole, Protocol, bth, course, kgp, manchester},
};
use serde::{Deserialize, Serialize};

use crate::{
    process::{Blame, Breach, Ending},
    support::text,
};

/// Why a game ended.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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

/// What a player did wrong. It reads as words that follow the player's name, in one or more lines. All text of
/// the player's in it is escaped. With `{:#}` the words draw no board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub cause: Cause,
    /// Whether a `kgp` client had yet to connect.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub never_connected: bool,
    /// The last lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
    /// Whether it lacked something outside its own files, and so may do better once that is there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing_dependency: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    IllegalBowl {
        written: String,
        place: Option<usize>,
        position: Position,
    },
    /// In the numbers of `manchester` and `kgp`.
    IllegalHole {
        written: String,
        place: Option<usize>,
        position: Position,
    },
    IllegalSwap,
    BadLine {
        start: String,
        protocol: Protocol,
    },
    EndlessLine {
        start: String,
        protocol: Protocol,
    },
    EndlessBlank {
        protocol: Protocol,
    },
    Ended(Ending),
    Closed {
        protocol: Protocol,
    },
    SaidGoodbye,
    LostSupervisor,
    Breach(Breach),
    /// It did nothing for the whole of `--silence`.
    Silent {
        seconds: f64,
    },
    /// It kept waking, but slept through the wall limit.
    Trickled {
        seconds: f64,
    },
    Overtime {
        number: usize,
        seconds: f64,
        limit: f64,
    },
    CannotStart {
        why: String,
    },
    /// A record may hold just the words.
    Told {
        reason: Reason,
        words: String,
    },
}

/// A guess at the misunderstanding behind a fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hint {
    OnlyMoves,
    Speaks(Protocol),
    NoNewline {
        written: String,
    },
    Flush(Protocol),
    OtherTurn,
    NoFreeplay,
    JavaHeap {
        limit: u64,
    },
    MaxsBowls {
        bowls: usize,
    },
    ManchesterRules,
    /// `used` is the rule of the game.
    OtherCapture {
        used: Capture,
        is_sure: bool,
    },
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Fault {
        let hint = match cause {
            Cause::Breach(Breach::Memory { has_jvm: true, limit, .. }) => Some(Hint::JavaHeap { limit }),
            _ => None,
        };
        let missing_dependency = matches!(cause, Cause::Ended(ending) if ending.is_not_found());
        Fault {
            cause,
            never_connected: false,
            stderr: Vec::new(),
            hints: Vec::from_iter(hint),
            missing_dependency,
        }
    }
}

impl Fault {
    /// A line, or the start of one, that `protocol` does not allow.
    pub(super) fn bad_line(line: &[u8], protocol: Protocol) -> Fault {
        let spoken = Protocol::of_player_line(&String::from_utf8_lossy(line)).filter(|&it| it != protocol);
        let hint = spoken.map(Hint::Speaks).or((!protocol.uses_socket()).then_some(Hint::OnlyMoves));
        Fault::from(Cause::BadLine { start: shown(line), protocol }).with_hint(hint)
    }

    /// The fault of a program that did not start, unless the error is the machine's.
    pub(super) fn of_start(error: anyhow::Error) -> anyhow::Result<Fault> {
        let missing_dependency = match Blame::of(&error) {
            Blame::Machine => return Err(error),
            blame => blame == Blame::Dependency,
        };
        Ok(Fault {
            missing_dependency,
            ..Cause::CannotStart { why: format!("cannot start: {error:#}") }.into()
        })
    }

    pub(crate) fn with_hint(mut self, hint: Option<Hint>) -> Fault {
        self.hints.extend(hint);
        self
    }

    /// Without the guess at its capture rule, for where more games than one have been seen.
    pub(crate) fn without_capture_hint(&self) -> Fault {
        let mut fault = self.clone();
        fault.hints.retain(|hint| !matches!(hint, Hint::OtherCapture { .. }));
        fault
    }

    pub(crate) fn reason(&self) -> Reason {
        match self.cause {
            Cause::IllegalBowl { .. } | Cause::IllegalHole { .. } | Cause::IllegalSwap => Reason::IllegalMove,
            Cause::BadLine { .. } | Cause::EndlessLine { .. } | Cause::EndlessBlank { .. } => {
                Reason::BadOutput
            }
            Cause::Ended(_) | Cause::Closed { .. } | Cause::SaidGoodbye | Cause::LostSupervisor => {
                Reason::Crash
            }
            Cause::Breach(Breach::Cpu { .. }) => Reason::Cpu,
            Cause::Breach(_) => Reason::Memory,
            Cause::Silent { .. } | Cause::Trickled { .. } => Reason::Silence,
            Cause::Overtime { .. } => Reason::MoveTime,
            Cause::CannotStart { .. } => Reason::CannotStart,
            Cause::Told { reason, .. } => reason,
        }
    }

    /// The place that an illegal move named, if it is a number that could be one.
    pub(crate) fn named(&self) -> Option<usize> {
        match self.cause {
            Cause::IllegalBowl { place, .. } | Cause::IllegalHole { place, .. } => place,
            _ => None,
        }
    }

    /// A few words that follow the player's name, and are the same for all faults of one cause.
    pub(crate) fn summary(&self) -> String {
        let words = match (&self.cause, self.reason()) {
            (Cause::Ended(ending), _) => return ending.to_string(),
            (Cause::Breach(Breach::Tasks(_)), _) => "ran too many processes and threads",
            (Cause::Breach(Breach::Disk { .. }), _) => "filled the disk",
            (_, Reason::IllegalMove) => "made an illegal move",
            (_, Reason::BadOutput) => "wrote something that is no move",
            (_, Reason::Crash | Reason::Score) => "stopped before the end of the game",
            (_, Reason::Cpu) => "ran out of CPU",
            (_, Reason::Silence) => "fell silent when it was to move",
            (_, Reason::Memory) => "ran out of memory",
            (_, Reason::CannotStart) => "could not start",
            (_, Reason::MoveTime) => "took too long over a move",
        };
        words.to_owned()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.never_connected {
            f.write_str("never connected to KGP_HOST and KGP_PORT: it ")?;
        }
        self.cause.fmt(f)?;
        if !self.stderr.is_empty() {
            write!(f, "\nIts stderr ended with:\n  {}", self.stderr.join("\n  "))?;
        }
        self.hints.iter().try_for_each(|hint| write!(f, "\nHint: {hint}"))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const DUE: &str = "when its move was due";
        let diagram = |position: &Position| {
            if f.alternate() { String::new() } else { format!("\n{}", position.diagram()) }
        };
        let illegal = |played: &str, why: &str, legal: String, position: &Position| {
            format!("played {played}, but {why}; the legal moves were {legal}{}", diagram(position))
        };
        let bad_output = |written: &str, protocol: &Protocol| {
            let expected = match protocol {
                Protocol::Course | Protocol::Board => course::Move::EXPECTED,
                Protocol::Manchester => manchester::Action::EXPECTED,
                Protocol::Kgp => <kgp::Client as kgp::Command>::EXPECTED,
                Protocol::Bth => bth::Request::EXPECTED,
            };
            format!("wrote {written} where a move was due; expected {expected}")
        };
        let words = match self {
            Cause::IllegalBowl { written, place, position } => {
                let why = place.and_then(|place| position.play(place, Capture::default()).err());
                let why = why.map_or("there is no such bowl".to_owned(), |illegal| illegal.to_string());
                illegal(written, &why, text::spaced(&position.legal_moves()), position)
            }
            Cause::IllegalHole { written, place, position } => {
                let no_such = format!("the holes are numbered 1-{} on either side", position.bowls());
                let legal =
                    Vec::from_iter(position.legal_moves().iter().map(|&bowl| Hole::of_bowl(position, bowl)));
                let why = if place.is_some() { "it is empty" } else { &no_such };
                illegal(&format!("hole {written}"), why, text::spaced(&legal), position)
            }
            Cause::IllegalSwap => {
                "wrote SWAP, but only MAX can swap, at its first turn and under --pie".to_owned()
            }
            Cause::BadLine { start, protocol } => bad_output(&format!("\"{start}\""), protocol),
            Cause::EndlessLine { start, protocol } => {
                bad_output(&format!("a line without end, \"{start}\""), protocol)
            }
            Cause::EndlessBlank { protocol } => bad_output("nothing but blank space, without end", protocol),
            Cause::Ended(ending) => format!("{ending} {DUE}"),
            Cause::Closed { protocol } if protocol.uses_socket() => {
                format!("had closed its connection {DUE}")
            }
            Cause::Closed { .. } => format!("had closed its stdout {DUE}"),
            Cause::SaidGoodbye => format!("said goodbye {DUE}"),
            Cause::LostSupervisor => "lost its supervisor, the parent process, to a kill".to_owned(),
            Cause::Breach(breach) => breach.to_string(),
            Cause::Silent { seconds } => format!("was to move, and did nothing for {seconds} s"),
            Cause::Trickled { seconds } => {
                format!("was to move, and slept through the wall limit of {seconds} s")
            }
            Cause::Overtime { number, seconds, limit } => {
                format!("took {seconds:.3} s over move {number}, past its limit of {limit} s a move")
            }
            Cause::CannotStart { why: words } | Cause::Told { words, .. } => words.clone(),
        };
        f.write_str(&words)
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const READING: &str = "it is blocked reading its input";
        const FLUSH: &str = "Flush stdout after each move (fflush(stdout) in C).";
        match self {
            Hint::OnlyMoves => f.write_str("only moves go to stdout; print the rest to stderr."),
            Hint::Speaks(Protocol::Course) => {
                f.write_str("a bare number is a move of the course and board protocols.")
            }
            Hint::Speaks(spoken) => {
                write!(f, "that is a line of the {spoken} protocol; write {spoken}: before its command.")
            }
            Hint::NoNewline { written } => {
                write!(f, "it wrote \"{written}\" with no newline; end each move with one.")
            }
            Hint::Flush(Protocol::Course) => write!(
                f,
                "{READING}. {FLUSH}\nIf it waits for a board or for START, write board: or manchester: before its command."
            ),
            Hint::Flush(_) => write!(f, "{READING}. {FLUSH}"),
            Hint::OtherTurn => write!(
                f,
                "{READING}, so it takes this for the other side's turn. Check its rules,\n\
                 and that it moves again after a last stone in its own kalah."
            ),
            Hint::NoFreeplay => f.write_str("it has connected, but has not asked for \"mode freeplay\"."),
            Hint::JavaHeap { limit } => write!(
                f,
                "Java's garbage counts until it is collected; keep the heap well below the limit, as with -Xmx{}m.",
                limit / 2
            ),
            Hint::MaxsBowls { bowls } => {
                write!(
                    f,
                    "MAX's bowls are numbered {}-{}, not 0-{}.",
                    bowls + 1,
                    2 * bowls,
                    bowls.saturating_sub(1)
                )
            }
            Hint::ManchesterRules => {
                f.write_str("Manchester's agents expect --bowls 7 --stones 7 --capture opposite --pie.")
            }
            Hint::OtherCapture { used, is_sure } => {
                let other = used.other();
                write!(
                    f,
                    "its moves fit the other capture rule, --capture {other}; this game was played under {used}."
                )?;
                let doubt =
                    "\nA mistake in its rules would fit them too; `referee check` tells the two apart.";
                f.write_str(if *is_sure { "" } else { doubt })
            }
        }
    }
}

/// The start of what a program wrote, escaped.
pub(super) fn shown(bytes: &[u8]) -> String {
    const SHOWN_BYTES: usize = 80;
    let more = if bytes.len() > SHOWN_BYTES { "..." } else { "" };
    text::escape_bytes(&bytes[..bytes.len().min(SHOWN_BYTES)]) + more
}
