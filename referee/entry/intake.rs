//! What the words on a command line stand for.

use std::path::{Path, PathBuf};

use anyhow::Result;
use kalah::protocol::Protocol;
use serde::{Deserialize, Serialize};

use super::{
    Build, Entry,
    class::{self, Class},
    gather::{self, Pieces},
    layout::is_executable,
    list::{self, Defaults},
    names,
    survey::FileType,
};
use crate::{
    player::{Agent, Role, without_protocol},
    support::{progress::say, text},
};

#[derive(Default)]
pub(crate) struct Intake {
    pub entries: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
    /// The folders and archives that the entries came from. The sandbox hides them.
    pub sources: Vec<PathBuf>,
}

/// Something in a class that is no player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LeftOut {
    pub name: String,
    /// Words that follow the name.
    pub reason: String,
}

impl LeftOut {
    pub(crate) fn warn(&self) {
        say(&format!("warning: leaving out {}, which {}", text::escape(&self.name), self.reason));
    }
}

impl Intake {
    /// `is_alone` is whether a single word names all the players.
    pub(crate) fn of(words: &[String], defaults: &Defaults, is_alone: bool) -> Result<Intake> {
        let (mut intake, mut overrides) = (Intake::default(), Vec::new());
        for word in words {
            let (prefix, name) = without_protocol(word).filter(|_| !Path::new(word).exists()).unzip();
            let (path, protocol) = (Path::new(name.unwrap_or(word)), prefix.or(defaults.protocol));
            if is_toml(path) {
                let list = list::read(path, &Defaults { protocol, ..defaults.clone() })?;
                intake.entries.extend(list.players);
                overrides.extend(list.overrides);
            } else if let Some(class) = class_at(path, defaults.build.clone(), is_alone)? {
                intake.add(path, class, protocol)?;
            } else {
                intake.entries.push(Entry::of_word(word, protocol)?);
            }
        }
        for change in overrides {
            change.apply(intake.entries.iter_mut().filter(|entry| entry.player.is_program()))?;
        }
        Ok(intake)
    }

    /// As [`Intake::of`], but a folder is one player's whatever it holds.
    pub(crate) fn of_one(word: &str, defaults: &Defaults) -> Result<Intake> {
        let (mut intake, path) = (Intake::default(), Path::new(word));
        if !path.is_dir() {
            return Intake::of(&[word.to_owned()], defaults, true);
        }
        intake.add(path, Class::of(gather::folder(path, defaults.build.clone())?), defaults.protocol)?;
        Ok(intake)
    }

    fn add(&mut self, source: &Path, class: Class, protocol: Option<Protocol>) -> Result<()> {
        self.sources.push(std::path::absolute(source)?);
        for mut entry in class.submissions {
            if let Some(command) = entry.player.agent.command_mut() {
                command.protocol = protocol.unwrap_or_default();
            }
            self.entries.push(entry);
        }
        self.left_out.extend(class.left_out);
        Ok(())
    }

    /// Takes in those that `words` stand for as opponents, which speak their own protocols. The word `panel` is
    /// passed over.
    pub(crate) fn admit_opponents(&mut self, words: &[String], defaults: &Defaults) -> Result<()> {
        let defaults = Defaults { protocol: None, ..defaults.clone() };
        for word in words.iter().filter(|word| *word != "panel") {
            self.admit(Intake::of(std::slice::from_ref(word), &defaults, false)?, Role::Opponent);
        }
        Ok(())
    }

    /// Takes others into a tournament, in `role` and under short names that tell all apart.
    pub(crate) fn admit(&mut self, others: Intake, role: Role) {
        let first = self.left_out.len();
        self.left_out.extend(others.left_out);
        self.sources.extend(others.sources);
        for mut entry in others.entries {
            if entry.lacks_program() {
                let reason = "has no `player` (see --build)".to_owned();
                self.left_out.push(LeftOut { name: entry.label(), reason });
                continue;
            }
            entry.player.role = role;
            names::name_after_path(&mut entry);
            self.entries.push(entry);
        }
        self.left_out[first..].iter().for_each(LeftOut::warn);
        names::make_distinct(&mut self.entries);
    }
}

/// None for what a single game would take as it is.
fn class_at(path: &Path, build: Option<Build>, is_alone: bool) -> Result<Option<Class>> {
    let source =
        || -> Result<Entry> { Pieces::of_file(path).gather(path, build.clone().unwrap_or(Build::Auto)) };
    Ok(Some(match FileType::of(path) {
        _ if path.is_dir() && path.to_str().and_then(Agent::builtin).is_none() => {
            class::in_folder(path, build, is_alone)?
        }
        _ if !path.is_file() || is_executable(path) => return Ok(None),
        FileType::Archive => class::in_archive(path, build)?,
        FileType::Source(_) | FileType::Jar => Class::of(source()?),
        _ => return Ok(None),
    }))
}

/// A command may end in the name of a TOML file too, but is no file itself.
fn is_toml(path: &Path) -> bool {
    let word = path.to_string_lossy().to_lowercase();
    word.ends_with(".toml") && (path.is_file() || !word.contains(' '))
}
