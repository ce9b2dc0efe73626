//! The lines of each protocol, in both directions, for the player and the referee. There is no I/O here.
//!
//! Every kind of line is a type. `Display` writes it as its specification says, without the
//! [line end](Protocol::line_end). `FromStr` reads it, with or without blank space around it.

pub mod board;
pub mod bth;
pub mod course;
pub mod kgp;
mod line;
pub mod manchester;
#[cfg(test)]
mod tests;

pub use line::{Hole, LineError};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::rules::ParseError;

/// How a player and a referee talk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[derive(Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Protocol>)]
pub enum Protocol {
    /// See [`course`].
    #[default]
    Course,
    /// See [`board`].
    Board,
    /// See [`manchester`].
    Manchester,
    /// See [`kgp`].
    Kgp,
    /// See [`bth`].
    Bth,
}

impl Protocol {
    /// Every protocol.
    pub const ALL: [Protocol; 5] =
        [Protocol::Course, Protocol::Board, Protocol::Manchester, Protocol::Kgp, Protocol::Bth];

    /// What follows each line that is written.
    pub fn line_end(self) -> &'static str {
        if self == Protocol::Kgp { "\r\n" } else { "\n" }
    }

    /// Whether each request carries the whole position, so that the player needs no history.
    pub fn takes_any_position(self) -> bool {
        matches!(self, Protocol::Board | Protocol::Kgp | Protocol::Bth)
    }

    /// Whether the player is the client of a server, and has no use for stdin and stdout.
    pub fn uses_socket(self) -> bool {
        matches!(self, Protocol::Kgp | Protocol::Bth)
    }

    /// Whether a player can ask for a swap.
    pub fn can_swap(self) -> bool {
        self == Protocol::Manchester
    }

    /// The protocol that a player who wrote this line speaks. A bare number counts as `course`, though
    /// `board` has it too.
    pub fn of_player_line(line: &str) -> Option<Protocol> {
        // "move 3" and "error" are valid in kgp, but more likely a student's debugging output.
        let is_kgp =
            |line: kgp::Line<kgp::Client>| line.command == kgp::Client::Freeplay || line.reference.is_some();
        first_fitting([
            (Protocol::Course, line.parse::<course::Move>().is_ok()),
            (Protocol::Manchester, line.parse::<manchester::Action>().is_ok()),
            (Protocol::Bth, line.parse() == Ok(bth::Request::Hello)),
            (Protocol::Kgp, line.parse().is_ok_and(is_kgp)),
        ])
    }

    /// The protocol that a referee who wrote this line speaks.
    pub fn of_referee_line(line: &str) -> Option<Protocol> {
        let is_kgp = |line: kgp::Line<kgp::Server>| {
            matches!(line.command, kgp::Server::Version(_) | kgp::Server::State(_))
        };
        first_fitting([
            (Protocol::Course, line.parse::<course::Move>().is_ok()),
            (Protocol::Board, line.parse::<board::Request>().is_ok()),
            (Protocol::Manchester, line.parse::<manchester::Message>().is_ok()),
            (Protocol::Kgp, line.parse().is_ok_and(is_kgp)),
        ])
    }
}

fn first_fitting(candidates: impl IntoIterator<Item = (Protocol, bool)>) -> Option<Protocol> {
    candidates.into_iter().find_map(|(protocol, fits)| fits.then_some(protocol))
}
