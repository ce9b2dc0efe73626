//! The command that runs a program.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use kalah::protocol::Protocol;
use serde::{Deserialize, Serialize};

use crate::{
    process::{StartError, find_executable, search_path},
    support::{text, usage::Usage},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Command {
    /// The command without `MIN` or `MAX`. A first word with a slash is a path from the working folder;
    /// any other is looked for in `PATH`.
    pub argv: Vec<String>,
    /// The working folder, which is also the program's own. Without one it works where the referee does, and
    /// its own folder is that of the first file that the command names.
    pub folder: Option<PathBuf>,
    /// Set after the referee's own variables.
    pub env: BTreeMap<String, String>,
    pub private: Private,
    #[serde(skip_serializing_if = "is_course")]
    pub protocol: Protocol,
}

fn is_course(protocol: &Protocol) -> bool {
    *protocol == Protocol::Course
}

/// What a program gets a private, throw-away copy of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Private {
    /// It runs in place; in the sandbox, as with `Folder`.
    #[default]
    No,
    /// Its own folder.
    Folder,
    /// Only the files that its command names, since the folder holds other players too.
    Files,
}

impl Command {
    /// Reads an existing file, or a command. Either may follow the name of its protocol and a colon.
    pub(crate) fn parse(word: &str) -> Result<Command> {
        // A file may have such a name too.
        let named = without_protocol(word).filter(|_| !Path::new(word).exists());
        let (protocol, command) = named.unwrap_or((Protocol::default(), word));
        Ok(Command { argv: command_words(command)?, protocol, ..Command::default() })
    }

    /// What may name a file in the command: whole words, and parts of one such as `--book=FILE` or a class path.
    pub(crate) fn possible_paths(&self) -> impl Iterator<Item = &str> {
        let words = self.argv.iter().enumerate().filter(|(at, word)| *at > 0 || word.contains('/'));
        let pieces = words.flat_map(|(_, word)| {
            [word.as_str()].into_iter().chain(word.split([':', '=']).filter(|piece| piece.len() < word.len()))
        });
        pieces.filter(|piece| !piece.is_empty())
    }

    /// The file that the command runs, or why it cannot be run.
    pub(crate) fn executable(&self) -> Result<PathBuf, StartError> {
        find_executable(&self.argv, self.folder.as_deref(), self.env.get("PATH").map(OsStr::new))
    }
}

/// Splits `board:REST` and the like.
pub(crate) fn without_protocol(word: &str) -> Option<(Protocol, &str)> {
    let (prefix, rest) = word.split_once(':')?;
    Some((kalah::input::name(prefix).ok()?, rest))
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
