//! A player as the user names it.

use std::path::Path;

use anyhow::{Result, bail};
use kalah::{Opponent, protocol::Protocol};
use serde::{Deserialize, Serialize};

use crate::{
    process::search_path,
    submission::{Program, fingerprint, without_protocol},
    support::{text, usage::Usage},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Human,
    Builtin(#[serde(with = "by_name")] Opponent),
    Program(Program),
}

impl Entrant {
    /// Reads a PLAYER: `human`, a built-in opponent, an existing file, or a command, in that order. A file or a
    /// command may follow the name of its protocol and a colon.
    pub(crate) fn resolve(player: &str) -> Result<Entrant> {
        let kind = if player == "human" {
            Kind::Human
        } else if let Some(opponent) = player.parse().ok().filter(|o: &Opponent| o.to_string() == player) {
            Kind::Builtin(opponent)
        } else {
            // A file may have such a name too.
            let named = without_protocol(player).filter(|_| !Path::new(player).exists());
            let (protocol, command) = named.unwrap_or((Protocol::default(), player));
            Kind::Program(Program { argv: command_words(command)?, protocol, ..Program::default() })
        };
        Ok(Entrant { name: player.to_owned(), kind })
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        match &self.kind {
            Kind::Program(program) => Some(program),
            _ => None,
        }
    }

    /// Fails, with exit status 2, for a program that is missing or not executable.
    pub(crate) fn ensure_startable(&self) -> Result<()> {
        match self.program().map(Program::executable) {
            Some(Err(why)) => bail!(Usage::new(format!("cannot start {why}"))),
            _ => Ok(()),
        }
    }
}

impl Kind {
    /// A digest that tells when a player was replaced. It is stored, so it must not change.
    pub(crate) fn fingerprint(&self, build: Option<&[String]>) -> Result<String> {
        match self {
            Kind::Program(program) => fingerprint::of_program(program, build),
            _ => Ok(serde_json::to_string(self)?.replace('"', "")),
        }
    }
}

fn command_words(player: &str) -> Result<Vec<String>> {
    let as_path = |file: &str| if file.contains('/') { file.to_owned() } else { format!("./{file}") };
    if Path::new(player).is_file() {
        return Ok(vec![as_path(player)]);
    }
    let wrong = |why| Usage::new(format!("\"{}\" is no player: {why}", text::escape(player)));
    let Some(mut words) = shlex::split(player) else {
        bail!(wrong("no such file, and a quote is left open"))
    };
    let Some(first) = words.first_mut() else { bail!(wrong("it is empty")) };
    if first.starts_with("level:") {
        bail!(wrong("the levels are level:1 to level:10"));
    } else if first.starts_with("depth:") {
        bail!(wrong("the depths are depth:1 to depth:12"));
    }
    if Path::new(first).exists() && search_path(first, None).is_none() {
        *first = as_path(first);
    }
    Ok(words)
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
