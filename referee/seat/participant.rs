//! A player as a record names it.

use kalah::protocol::Protocol;
use serde::{Deserialize, Serialize};

use super::entrant::{Entrant, Kind};
use crate::process::Meter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SeatKind {
    Human,
    Builtin,
    Program,
}

/// Who played a side. It holds no command, so opening a record can never run one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Participant {
    pub name: String,
    pub kind: SeatKind,
    /// Which built-in opponent it was, such as `level:3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// A program's protocol, unless it is `course`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Protocol>,
    /// How a program's CPU was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meter: Option<Meter>,
    /// Whether it ran children in a way that this meter cannot count in full, so that its CPU may be too low.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unmetered: bool,
}

impl Participant {
    pub(crate) fn new(name: impl Into<String>, kind: SeatKind) -> Participant {
        Participant { name: name.into(), kind, opponent: None, protocol: None, meter: None, unmetered: false }
    }
}

impl From<&Entrant> for Participant {
    fn from(entrant: &Entrant) -> Participant {
        let (kind, opponent) = match &entrant.kind {
            Kind::Human => (SeatKind::Human, None),
            Kind::Builtin(opponent) => (SeatKind::Builtin, Some(opponent.to_string())),
            Kind::Program(_) => (SeatKind::Program, None),
        };
        let protocol =
            entrant.program().map(|program| program.protocol).filter(|&named| named != Protocol::Course);
        Participant { opponent, protocol, ..Participant::new(&entrant.name, kind) }
    }
}
