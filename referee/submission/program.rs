//! The command that runs a submission.

use std::{collections::BTreeMap, env, path::PathBuf};

use kalah::tools::protocol::Protocol;
use serde::{Deserialize, Serialize};

use crate::{process::os, support::text};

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

pub(crate) fn search_path(name: &str, path: Option<String>) -> Option<PathBuf> {
    let path = path.unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".to_owned());
    env::split_paths(&path)
        .map(|folder| folder.join(name))
        .find(|file| file.is_file() && os::may_execute(file))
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

    /// The file that the command runs, or its name and why it cannot be run.
    pub(crate) fn executable(&self) -> Result<PathBuf, String> {
        let first = self.argv.first().ok_or("an empty command")?;
        // An unquoted path with spaces was split, and its first word alone would puzzle the reader.
        let whole =
            if self.argv.len() > 1 { format!(" (in \"{}\")", self.argv.join(" ")) } else { String::new() };
        if !first.contains('/') {
            let path = self.env.get("PATH").cloned().or_else(|| env::var("PATH").ok());
            return search_path(first, path)
                .ok_or_else(|| text::escape(&format!("{first}{whole}: no such file or command")));
        }
        let file = self
            .folder
            .as_ref()
            .map_or_else(|| PathBuf::from(first), |folder| folder.join(first).components().collect());
        let why = match file.metadata() {
            Ok(found) if found.is_dir() => "it is a folder".to_owned(),
            Ok(_) if os::may_execute(&file) => return Ok(file),
            Ok(_) => "it is not executable (try chmod +x, or name its interpreter)".to_owned(),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => "no such file".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(text::escape(&format!("{}{whole}: {why}", file.display())))
    }
}
