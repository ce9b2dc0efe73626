//! What was named or handed in, before it is built.
//!
//! ```text
//! intake ─┬─> list (TOML files)
//!         └─> class ─> download ─> sites
//!               └────> loose, gather ─> unpack ─> archive
//! ```

mod archive;
mod class;
mod download;
mod gather;
mod intake;
mod layout;
mod list;
mod litter;
mod loose;
mod names;
mod private_folder;
mod sites;
pub(crate) mod survey;
mod unpack;

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail};
use kalah::protocol::Protocol;

pub(crate) use self::{
    intake::{Intake, LeftOut},
    list::Defaults,
    private_folder::PrivateFolder,
};
use crate::{
    player::{Agent, Command, Player, Private, Student},
    support::usage::Usage,
};

/// The program that a folder runs unless it is told another.
pub(crate) const PLAYER: &str = "player";

#[derive(Clone, Default)]
pub(crate) struct Entry {
    /// What it is as it lies. Its build settles the command, the status and the fingerprint.
    pub player: Player,
    /// Where it was found, as the user would write it.
    pub path: PathBuf,
    pub build: Option<Build>,
    /// Whether it is one of a folder of players, and so likely someone else's.
    pub is_in_class: bool,
    /// Where its files were unpacked. They must stay until it is built.
    pub unpacked: Option<Arc<PrivateFolder>>,
    /// Whether it is a word of the command line as a single game would take it.
    pub is_typed: bool,
    /// Longer names, for when another player has the same.
    other_names: Vec<String>,
    /// Greater for what a student handed in later. It is empty where the site does not tell.
    time: Vec<u64>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Build {
    /// Its files decide.
    Auto,
    Command(Vec<String>),
}

impl Build {
    /// None for an empty command.
    pub(crate) fn of(words: Vec<String>) -> Option<Build> {
        match &words[..] {
            [] => None,
            [word] if word == "auto" => Some(Build::Auto),
            _ => Some(Build::Command(words)),
        }
    }

    pub(crate) fn words(&self) -> Vec<String> {
        match self {
            Build::Auto => vec!["auto".to_owned()],
            Build::Command(words) => words.clone(),
        }
    }
}

pub(crate) fn words(command: &str) -> Result<Vec<String>> {
    shlex::split(command).context(Usage::new(format!("a quote is left open in {command:?}")))
}

pub(crate) fn default_command() -> Vec<String> {
    vec![format!("./{PLAYER}")]
}

impl Entry {
    pub(crate) fn new(player: Player, build: Option<Build>) -> Entry {
        Entry { player, build, ..Entry::default() }
    }

    /// A built-in opponent, a file or a command.
    pub(crate) fn of_word(word: &str, protocol: Option<Protocol>) -> Result<Entry> {
        let mut entry = Entry { is_typed: true, ..Entry::new(Player::new(word, Agent::parse(word)?), None) };
        match &mut entry.player.agent {
            Agent::Human => bail!(Usage::new("a person cannot play here; use `referee human PLAYER`")),
            Agent::Builtin(_) => {}
            Agent::Program(command) => {
                (command.folder, command.private) = (Some(env::current_dir()?), Private::Files);
                command.protocol = protocol.unwrap_or(command.protocol);
                if let [file] = &command.argv[..] {
                    entry.path = file.into();
                }
            }
        }
        Ok(entry)
    }

    /// A folder that holds a `player`, or should once it is built.
    fn of_folder(path: &Path, build: Option<Build>) -> Result<Entry> {
        let player = program(path, default_command(), Private::Folder)?;
        Ok(Entry { path: path.to_owned(), ..Entry::new(player, build) })
    }

    fn of_executable(path: &Path) -> Result<Entry> {
        let (folder, file) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        let player = program(folder, vec![format!("./{}", file.display())], Private::Files)?;
        Ok(Entry { path: path.to_owned(), ..Entry::new(player, None) })
    }

    /// Whether it is a folder of a class that has nothing to run, and no build to make it.
    pub(crate) fn lacks_program(&self) -> bool {
        let is_bare =
            |command: &Command| command.private == Private::Folder && command.argv == default_command();
        self.is_in_class
            && self.build.is_none()
            && self.player.students.is_empty()
            && self.player.command().is_some_and(is_bare)
            && !self.path.join(PLAYER).exists()
    }

    /// Its name, or else its path.
    pub(crate) fn label(&self) -> String {
        if self.player.name.is_empty() {
            self.path.to_string_lossy().into_owned()
        } else {
            self.player.name.clone()
        }
    }

    /// It is named after them.
    fn set_students(&mut self, students: Vec<Student>) {
        let known_as = |student: &Student| {
            if student.name.trim().is_empty() { student.key().1.to_owned() } else { student.name.clone() }
        };
        self.player.name = Vec::from_iter(students.iter().map(known_as)).join(" & ");
        self.other_names =
            Vec::from_iter(students.first().map(|first| format!("{} ({})", self.player.name, first.key().1)));
        self.player.students = students;
    }
}

fn program(folder: &Path, argv: Vec<String>, private: Private) -> Result<Player> {
    let command = Command { argv, folder: Some(std::path::absolute(folder)?), private, ..Command::default() };
    Ok(Player::new("", Agent::Program(command)))
}
