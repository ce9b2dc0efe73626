//! The command that runs a submission.

use std::{collections::BTreeMap, ffi::OsStr, path::PathBuf};

use kalah::protocol::Protocol;
use serde::{Deserialize, Serialize};

use crate::process::{StartError, find_executable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Program {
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

impl Program {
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
