//! A player that is ready to play, and the name that a record keeps of it.

mod command;
pub(crate) mod files;
pub(crate) mod fingerprint;
mod name;
mod opening;
pub(crate) mod source;
mod student;
pub(crate) mod tree;

use std::{path::PathBuf, sync::OnceLock};

use anyhow::{Result, bail};
use kalah::{Opponent, protocol::Protocol};
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    command::{Command, Private, without_protocol},
    name::{Category, PlayerName},
    opening::Opening,
    student::{Site, Student},
};
use crate::support::usage::Usage;

/// It can take any number of seats. A run stores it as it is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Player {
    pub name: String,
    pub role: Role,
    #[serde(rename = "kind")]
    pub agent: Agent,
    /// A digest of what was handed in, which tells when it was replaced. Empty outside a run.
    pub fingerprint: String,
    /// Whether it is said to read `KALAH_POSITION`.
    pub takes_position: bool,
    /// Whether it was seen to, once it has been asked.
    #[serde(skip)]
    pub took_position: OnceLock<bool>,
    #[serde(flatten)]
    pub opening: Opening,
    pub status: Status,
    /// None unless it came from a course site; several for a group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<Student>,
    /// From the run's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_log: Option<PathBuf>,
    /// From 0 to 100, where an override sets it by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<f64>,
    /// A digest of its source, apart from white space and comments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Whether that is the source of `--starter`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_starter: bool,
}

/// What makes a player's moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Agent {
    #[default]
    Human,
    Builtin(#[serde(with = "by_name")] Opponent),
    Program(Command),
}

/// A player's part in a tournament.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    #[default]
    Entrant,
    /// Named by `--against`: it meets the entrants only.
    Opponent,
    /// One of the panel of `--grade`, whose games count for marks only.
    Examiner,
}

/// Whether a player can play, and if not, whose fault that is. A reason is words that follow "it", with the
/// player's own text escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Status {
    #[default]
    Ready,
    /// By its author's fault. It forfeits its games, and its mark is 0.
    Failed { reason: String },
    /// By ours, or we cannot tell. It plays no game and gets no mark.
    Held {
        reason: String,
        /// What would settle it: a sentence, the keys of an `[[override]]` on lines of their own, or both.
        remedy: String,
    },
}

impl Status {
    pub(crate) fn failed(reason: impl Into<String>) -> Status {
        Status::Failed { reason: reason.into() }
    }

    pub(crate) fn held(reason: impl Into<String>, remedy: impl Into<String>) -> Status {
        Status::Held { reason: reason.into(), remedy: remedy.into() }
    }

    pub(crate) fn is_ready(&self) -> bool {
        *self == Status::Ready
    }

    pub(crate) fn is_held(&self) -> bool {
        matches!(self, Status::Held { .. })
    }

    /// Why it cannot play.
    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Status::Ready => None,
            Status::Failed { reason } | Status::Held { reason, .. } => Some(reason),
        }
    }
}

impl Agent {
    /// Reads a PLAYER: `human`, a built-in opponent, an existing file, or a command, in that order.
    pub(crate) fn parse(word: &str) -> Result<Agent> {
        Ok(match Agent::builtin(word) {
            Some(opponent) => Agent::Builtin(opponent),
            None if word == "human" => Agent::Human,
            None => Agent::Program(Command::parse(word)?),
        })
    }

    /// The built-in opponent that has exactly this name.
    pub(crate) fn builtin(word: &str) -> Option<Opponent> {
        word.parse().ok().filter(|opponent: &Opponent| opponent.to_string() == word)
    }

    pub(crate) fn command(&self) -> Option<&Command> {
        if let Agent::Program(command) = self { Some(command) } else { None }
    }

    pub(crate) fn command_mut(&mut self) -> Option<&mut Command> {
        if let Agent::Program(command) = self { Some(command) } else { None }
    }

    /// With the words of its `build`, if it has one. It is stored, so it must not change.
    pub(crate) fn fingerprint(&self, build: Option<&[String]>) -> Result<String> {
        match self {
            Agent::Program(command) => fingerprint::of_program(command, build),
            _ => Ok(serde_json::to_string(self)?.replace('"', "")),
        }
    }
}

impl Player {
    pub(crate) fn new(name: impl Into<String>, agent: Agent) -> Player {
        Player { name: name.into(), agent, ..Player::default() }
    }

    pub(crate) fn builtin(opponent: Opponent) -> Player {
        Player::new(opponent.to_string(), Agent::Builtin(opponent))
    }

    /// A PLAYER of the command line, as it lies. It fails for a program that cannot be started.
    pub(crate) fn parse(word: &str) -> Result<Player> {
        let player = Player::new(word, Agent::parse(word)?);
        player.ensure_startable()?;
        Ok(player)
    }

    /// Fails, with exit status 2, for a program that is missing or not executable.
    pub(crate) fn ensure_startable(&self) -> Result<()> {
        match self.command().map(Command::executable) {
            Some(Err(why)) => bail!(Usage::new(format!("cannot start {why}"))),
            _ => Ok(()),
        }
    }

    pub(crate) fn command(&self) -> Option<&Command> {
        self.agent.command()
    }

    pub(crate) fn is_program(&self) -> bool {
        self.command().is_some()
    }

    pub(crate) fn protocol(&self) -> Option<Protocol> {
        self.command().map(|command| command.protocol)
    }

    /// Whether it follows the game on a board of its own, so that it must hear every move and can take none back.
    pub(crate) fn keeps_board(&self) -> bool {
        self.protocol().is_some_and(|protocol| !protocol.takes_any_position())
    }

    /// Only under `course` is this up to the program; the other protocols either carry the board or cannot.
    pub(crate) fn is_known_to_take_position(&self) -> bool {
        match self.protocol() {
            Some(Protocol::Course) => self.takes_position || self.took_position.get() == Some(&true),
            _ => !self.keeps_board(),
        }
    }
}

mod by_name {
    use kalah::Opponent;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(opponent: &Opponent, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(opponent)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Opponent, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
