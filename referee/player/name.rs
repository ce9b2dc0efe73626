//! A player as a record names it.

use kalah::protocol::Protocol;
use serde::{Deserialize, Serialize};

use super::{Agent, Player};
use crate::process::Meter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Category {
    Human,
    Builtin,
    Program,
}

/// Who played a side. It holds no command, so opening a record can never run one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PlayerName {
    pub name: String,
    pub kind: Category,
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
    /// The numbers of the moves that were drawn by lot, since it yielded without naming one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub random_moves: Vec<usize>,
}

impl PlayerName {
    pub(crate) fn new(name: impl Into<String>, kind: Category) -> PlayerName {
        PlayerName {
            name: name.into(),
            kind,
            opponent: None,
            protocol: None,
            meter: None,
            unmetered: false,
            random_moves: Vec::new(),
        }
    }
}

impl From<&Player> for PlayerName {
    fn from(player: &Player) -> PlayerName {
        let (kind, opponent) = match &player.agent {
            Agent::Human => (Category::Human, None),
            Agent::Builtin(opponent) => (Category::Builtin, Some(opponent.to_string())),
            Agent::Program(_) => (Category::Program, None),
        };
        let protocol = player.protocol().filter(|&named| named != Protocol::Course);
        PlayerName { opponent, protocol, ..PlayerName::new(&player.name, kind) }
    }
}
