//! A TOML file, which lists players and overrides what was found for others.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use kalah::protocol::Protocol;
use serde::Deserialize;
use toml::Value;

use super::{Build, Entry, default_command, words};
use crate::{
    player::{Agent, Command, Player, Private, without_protocol},
    support::{encoding, text, usage::Usage},
};

const MOST_MIB: u64 = 4;

/// What holds for players that do not say otherwise.
#[derive(Clone, Default)]
pub(crate) struct Defaults {
    /// For those that have a folder of their own.
    pub build: Option<Build>,
    pub protocol: Option<Protocol>,
}

pub(super) struct List {
    pub players: Vec<Entry>,
    pub overrides: Vec<Override>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    #[serde(default, alias = "players")]
    player: Vec<Table>,
    #[serde(default, rename = "override", alias = "overrides")]
    overrides: Vec<Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    name: Option<String>,
    command: Option<Words>,
    folder: Option<PathBuf>,
    build: Option<Words>,
    protocol: Option<String>,
    #[serde(default)]
    env: BTreeMap<String, Value>,
    takes_position: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command, as a string or a list of strings")]
enum Words {
    Line(String),
    Split(Vec<String>),
}

/// Paths in the file start from the file's own folder.
pub(super) fn read(path: &Path, defaults: &Defaults) -> Result<List> {
    let read = || {
        let tables: Tables = toml::from_str(&read_text(path)?)
            .map_err(|error| anyhow!(text::escape_lines(&error.to_string())))?;
        ensure!(
            !tables.player.is_empty() || !tables.overrides.is_empty(),
            "it has no [[player]] or [[override]]"
        );
        let base = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        let mut names = HashSet::new();
        let mut player = |table: Table| {
            if let Some(name) = &table.name {
                ensure!(!name.trim().is_empty(), "its name is empty");
                ensure!(names.insert(name.clone()), "the name {name:?} is taken");
            }
            table.into_player(&base, defaults)
        };
        let players =
            (1..).zip(tables.player).map(|(number, table)| player(table).context(format!("player {number}")));
        let overrides = (1..).zip(tables.overrides).map(|(number, table)| Override {
            place: format!("{}, override {number}", text::escape_path(path)),
            table,
        });
        Ok(List { players: players.collect::<Result<_>>()?, overrides: overrides.collect() })
    };
    read().context(Usage::new(format!("cannot read {}", text::escape_path(path))))
}

fn read_text(path: &Path) -> Result<String> {
    let text = encoding::read(path, MOST_MIB)?;
    // A name or a path in another encoding would be misread.
    match text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(at) => bail!("line {} is not UTF-8 text", at + 1),
        None => Ok(text),
    }
}

pub(super) struct Override {
    place: String,
    table: Table,
}

impl Override {
    /// Changes the one submission that has its name, as a student's name, an id or the end of a path.
    pub(super) fn apply<'a>(self, submissions: impl Iterator<Item = &'a mut Entry>) -> Result<()> {
        let apply = |table: Table| {
            let name = table.name.clone().filter(|name| !name.is_empty()).context("it needs a name")?;
            let is_meant = |submission: &&mut Entry| {
                let is_author = submission
                    .player
                    .students
                    .iter()
                    .any(|student| [&student.name, &student.id].contains(&&name));
                is_author || submission.player.name == name || submission.path.ends_with(&name)
            };
            match &mut Vec::from_iter(submissions.filter(is_meant))[..] {
                [] => bail!("no player is named {name:?}; --dry-run lists them"),
                [submission] => table.change(submission),
                several => bail!("{} players are named {name:?}; give an id or a longer path", several.len()),
            }
        };
        apply(self.table).context(Usage::new(self.place))
    }
}

impl Table {
    fn into_player(self, base: &Path, defaults: &Defaults) -> Result<Entry> {
        ensure!(self.command.is_some() || self.folder.is_some(), "it needs a command or a folder");
        let folder = base.join(self.folder.as_deref().unwrap_or(Path::new("")));
        let argv =
            self.command.as_ref().map(|command| command.split_in(&folder)).transpose()?.unwrap_or_default();
        let shown =
            self.folder.as_ref().map_or_else(|| argv.join(" "), |folder| folder.display().to_string());
        let name = self.name.clone().unwrap_or(shown);
        if let [word] = &argv[..]
            && let Ok(opponent) = word.parse()
            && (Agent::builtin(word).is_some() || !folder.join(word).is_file())
        {
            return Ok(Entry::new(Player::new(name, Agent::Builtin(opponent)), None));
        }
        let program = Command {
            argv: default_command(),
            folder: Some(base.to_owned()),
            private: if self.folder.is_some() { Private::Folder } else { Private::Files },
            protocol: defaults.protocol.unwrap_or_default(),
            ..Command::default()
        };
        let build = defaults.build.clone().filter(|_| self.folder.is_some());
        let mut submission = Entry::new(Player::new(name, Agent::Program(program)), build);
        self.change(&mut submission)?;
        Ok(submission)
    }

    fn change(self, submission: &mut Entry) -> Result<()> {
        let program = submission.player.agent.command_mut().context("it is built in")?;
        ensure!(self.build.is_none() || program.private == Private::Folder, "a build needs a folder");
        let folder = program.folder.get_or_insert_default();
        folder.extend(self.folder);
        if let Some(mut command) = self.command {
            if let Words::Line(line) = &command
                && let Some((protocol, rest)) = without_protocol(line)
            {
                (program.protocol, command) = (protocol, Words::Line(rest.to_owned()));
            }
            program.argv = command.split_in(folder)?;
            let first = program.argv.first_mut().context("its command is empty")?;
            if !first.contains('/') && folder.join(&first).is_file() {
                first.insert_str(0, "./");
            }
        }
        if let Some(build) = self.build {
            // What was unpacked has to be copied, even with nothing to build.
            let only_copy = submission.unpacked.is_some().then_some(Build::Command(Vec::new()));
            submission.build = Build::of(build.split()?).or(only_copy);
        }
        program.protocol = self.protocol.map_or(Ok(program.protocol), |name| name.parse())?;
        program.env.extend(self.env.into_iter().map(variable).collect::<Result<Vec<_>>>()?);
        submission.player.takes_position = self.takes_position.unwrap_or(submission.player.takes_position);
        Ok(())
    }
}

impl Words {
    fn split(&self) -> Result<Vec<String>> {
        match self {
            Words::Line(line) => words(line),
            Words::Split(words) => Ok(words.clone()),
        }
    }

    /// The name of a file in `folder` is taken whole, spaces and all.
    fn split_in(&self, folder: &Path) -> Result<Vec<String>> {
        match self {
            Words::Line(line) if folder.join(line).is_file() => Ok(vec![line.clone()]),
            _ => self.split(),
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
