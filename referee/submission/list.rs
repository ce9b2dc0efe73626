//! Players listed in a TOML file.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use kalah::Opponent;
use serde::Deserialize;
use toml::Value;

use super::{
    build::words,
    handed_in::Submission,
    program::{Private, Program},
};
use crate::support::{encoding, text, usage::Usage};

const MOST_MIB: u64 = 4;

pub(crate) enum Found {
    /// No file of submissions, but what a single game would take: a built-in opponent, a file or a command.
    Word(String),
    Builtin {
        name: String,
        opponent: Opponent,
    },
    Submission(Box<Submission>),
}

/// By its exact name, as in a single game.
pub(super) fn is_builtin(word: &str) -> bool {
    word.parse().is_ok_and(|opponent: Opponent| opponent.to_string() == word)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    #[serde(default, alias = "players")]
    player: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    name: Option<String>,
    command: Option<Words>,
    folder: Option<PathBuf>,
    build: Option<Words>,
    #[serde(default)]
    env: BTreeMap<String, Value>,
    #[serde(default)]
    takes_position: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command, as a string or a list of strings")]
enum Words {
    Line(String),
    Split(Vec<String>),
}

/// Paths in the file start from the file's own folder.
pub(crate) fn read(path: &Path, build: Option<&[String]>) -> Result<Vec<Found>> {
    let read = || {
        let list: List = toml::from_str(&read_text(path)?)
            .map_err(|error| anyhow!(text::escape_lines(&error.to_string())))?;
        ensure!(!list.player.is_empty(), "it has no [[player]]");
        let base = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        let mut names = HashSet::new();
        let mut found = |listed: Listed| {
            if let Some(name) = &listed.name {
                ensure!(!name.trim().is_empty(), "its name is empty");
                ensure!(names.insert(name.clone()), "the name {name:?} is taken");
            }
            listed.into_found(&base, build)
        };
        (1..)
            .zip(list.player)
            .map(|(number, listed)| found(listed).context(format!("player {number}")))
            .collect()
    };
    read().context(Usage::new(format!("cannot read {}", path.display())))
}

fn read_text(path: &Path) -> Result<String> {
    let text = encoding::read(path, MOST_MIB)?;
    // A name or a path in another encoding would be misread.
    match text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(at) => bail!("line {} is not UTF-8 text", at + 1),
        None => Ok(text),
    }
}

impl Listed {
    fn into_found(self, base: &Path, common_build: Option<&[String]>) -> Result<Found> {
        ensure!(self.command.is_some() || self.folder.is_some(), "it needs a command or a folder");
        ensure!(self.build.is_none() || self.folder.is_some(), "a build needs a folder");
        let folder = self.folder.as_ref().map_or(base.to_owned(), |folder| base.join(folder));
        let mut argv = match self.command {
            None => vec!["./player".to_owned()],
            Some(Words::Line(line)) if folder.join(&line).is_file() => vec![line],
            Some(command) => command.split()?,
        };
        let builtin = match &argv[..] {
            [word] if is_builtin(word) || !folder.join(word).is_file() => word.parse().ok(),
            _ => None,
        };
        let shown =
            self.folder.as_ref().map_or_else(|| argv.join(" "), |folder| folder.display().to_string());
        let name = self.name.unwrap_or(shown);
        match argv.first_mut() {
            None => bail!("its command is empty"),
            _ if let Some(opponent) = builtin => {
                return Ok(Found::Builtin { name, opponent });
            }
            Some(first) if !first.contains('/') && folder.join(&first).is_file() => first.insert_str(0, "./"),
            Some(_) => {}
        }
        let build = match self.build {
            Some(own) => Some(own.split()?).filter(|words| !words.is_empty()),
            None => common_build.filter(|_| self.folder.is_some()).map(<[String]>::to_vec),
        };
        let private = if self.folder.is_some() { Private::Folder } else { Private::Files };
        let env = self.env.into_iter().map(variable).collect::<Result<_>>()?;
        let (program, takes_position) =
            (Program { argv, folder: Some(folder), env, private, ..Program::default() }, self.takes_position);
        let submission =
            Submission { name: Some(name), program, build, takes_position, ..Submission::default() };
        Ok(Found::Submission(Box::new(submission)))
    }
}

impl Words {
    fn split(self) -> Result<Vec<String>> {
        match self {
            Words::Line(line) => words(&line),
            Words::Split(words) => Ok(words),
        }
    }
}

fn variable((name, value): (String, Value)) -> Result<(String, String)> {
    ensure!(!name.is_empty() && !name.contains(['=', '\0']), "{name:?} is no name for a variable");
    let value = match value {
        Value::String(text) => text,
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(flag) => u8::from(flag).to_string(),
        other => {
            bail!("the variable {name:?} is a string, a number or a boolean, not a {}", other.type_str())
        }
    };
    Ok((name, value))
}
