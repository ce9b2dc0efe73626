//! A TOML file, which lists players and overrides what was found for others.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use kalah::{input, protocol::Protocol};
use serde::{Deserialize, Deserializer, de};
use toml::Value;

use super::{Build, Entry, default_command, words};
use crate::{
    player::{Agent, Command, Player, Private, Status, Student, without_protocol},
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
    #[serde(default, alias = "id", deserialize_with = "text_or_number")]
    name: Option<String>,
    command: Option<Words>,
    folder: Option<PathBuf>,
    build: Option<Words>,
    protocol: Option<String>,
    #[serde(default)]
    env: BTreeMap<String, Value>,
    takes_position: Option<bool>,
    mark: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command, as a string or a list of strings")]
enum Words {
    Line(String),
    Split(Vec<String>),
}

/// An id is often typed without quotes.
fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(Some(text)),
        Value::Integer(number) => Ok(Some(number.to_string())),
        other => Err(de::Error::custom(format!("expected a name or an id, not a {}", other.type_str()))),
    }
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
    /// Changes the one entry that has its name: as a student's id, or else as a name or the end of a path.
    pub(super) fn apply(self, entries: &mut [Entry]) -> Result<()> {
        let mut apply = |table: Table| {
            let name = table.name.clone().filter(|name| !name.is_empty()).context("it needs a name")?;
            let has_id = |student: &Student| student.id == name || student.email.as_ref() == Some(&name);
            let is_an_id = entries.iter().flat_map(|entry| &entry.player.students).any(has_id);
            let is_meant = |entry: &&mut Entry| match entry.player.students.iter() {
                _ if !entry.player.is_program() => false,
                mut students if is_an_id => students.any(has_id),
                mut students => {
                    students.any(|student| student.name == name)
                        || entry.player.name == name
                        || entry.other_names.contains(&name)
                        || std::path::absolute(&entry.path).is_ok_and(|path| path.ends_with(&name))
                        || entry.path.ends_with(&name)
                }
            };
            match &mut Vec::from_iter(entries.iter_mut().filter(is_meant))[..] {
                [] => bail!("no player is named {name:?}; --dry-run lists them"),
                [entry] => table.change(entry),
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
            && let Ok(opponent) = input::name(word)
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
        let mut entry = Entry::new(Player::new(name, Agent::Program(program)), build);
        self.change(&mut entry)?;
        Ok(entry)
    }

    fn change(self, entry: &mut Entry) -> Result<()> {
        let program = entry.player.agent.command_mut().context("it is built in")?;
        ensure!(self.build.is_none() || program.private == Private::Folder, "a build needs a folder");
        if self.command.is_some() || self.build.is_some() || self.folder.is_some() {
            // The user has looked at it, and says how it is to play.
            entry.player.status = Status::Ready;
        }
        if let Some(mark) = self.mark {
            ensure!(
                (0.0..=100.0).contains(&mark),
                "a mark is from 0 to 100, whatever --points is, and not {mark}"
            );
            entry.player.mark = Some(mark);
        }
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
            let only_copy = entry.unpacked.is_some().then_some(Build::Command(Vec::new()));
            entry.build = Build::of(build.split()?).or(only_copy);
        }
        program.protocol = self.protocol.map_or(Ok(program.protocol), |name| input::name(&name))?;
        program.env.extend(self.env.into_iter().map(variable).collect::<Result<Vec<_>>>()?);
        entry.player.takes_position = self.takes_position.unwrap_or(entry.player.takes_position);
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
