//! What the words on a command line stand for.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
    path::{Path, PathBuf},
};

use anyhow::Result;
use kalah::protocol::Protocol;
use serde::{Deserialize, Serialize};

use super::{
    Build, Entry, class, gather,
    layout::is_executable,
    list::{self, Defaults},
    loose, names,
    survey::{FileType, survey},
};
use crate::{
    player::{Agent, Private, Role, without_protocol},
    support::{progress::say, text},
};

#[derive(Default)]
pub(crate) struct Intake {
    pub entries: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
    /// The files and folders that the entries came from, and where they were unpacked. The sandbox hides them.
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

impl From<Entry> for Intake {
    fn from(entry: Entry) -> Intake {
        Intake { entries: vec![entry], ..Intake::default() }
    }
}

impl Intake {
    /// `is_alone` is whether a single word names all the players.
    pub(crate) fn of(words: &[String], defaults: &Defaults, is_alone: bool) -> Result<Intake> {
        let (mut intake, mut overrides) = (Intake::default(), Vec::new());
        let named = Vec::from_iter(words.iter().map(|word| path_in(word)));
        let typed = HashSet::from_iter(named.iter().map(|(_, path)| (path.parent(), path.file_prefix())));
        for (word, &(prefix, path)) in words.iter().zip(&named) {
            let protocol = prefix.or(defaults.protocol);
            if is_toml(path) {
                let list = list::read(path, &Defaults { protocol, ..defaults.clone() })?;
                intake.sources.push(std::path::absolute(path)?);
                intake.entries.extend(list.players);
                overrides.extend(list.overrides);
            } else if let Some(found) = found_at(path, defaults.build.clone(), is_alone, &typed)? {
                intake.add(path, found, protocol)?;
            } else {
                let entry = Entry::of_word(word, protocol)?;
                if !entry.player.is_program() {
                    intake.note_shadowed(word);
                }
                intake.entries.push(entry);
            }
        }
        intake.keep_latest();
        for change in overrides {
            change.apply(&mut intake.entries)?;
        }
        intake.add_own_sources()?;
        Ok(intake)
    }

    /// As [`Intake::of`], but a folder is one player's whatever it holds.
    pub(crate) fn of_one(word: &str, defaults: &Defaults) -> Result<Intake> {
        let (mut intake, path) = (Intake::default(), Path::new(word));
        if !path.is_dir() {
            return Intake::of(&[word.to_owned()], defaults, true);
        }
        intake.add(path, gather::folder(path, defaults.build.clone())?.into(), defaults.protocol)?;
        intake.add_own_sources()?;
        Ok(intake)
    }

    fn add(&mut self, source: &Path, found: Intake, protocol: Option<Protocol>) -> Result<()> {
        self.sources.push(std::path::absolute(source)?);
        for mut entry in found.entries {
            if let Some(command) = entry.player.agent.command_mut() {
                command.protocol = protocol.unwrap_or_default();
            }
            self.entries.push(entry);
        }
        self.left_out.extend(found.left_out);
        Ok(())
    }

    pub(super) fn leave_out(&mut self, path: &Path, reason: impl Into<String>) {
        self.left_out.push(LeftOut { name: path.to_string_lossy().into_owned(), reason: reason.into() });
    }

    /// A shell's `*` may give the name of a student's folder that is a built-in opponent's too.
    fn note_shadowed(&mut self, word: &str) {
        if Path::new(word).exists() {
            self.leave_out(
                Path::new(word),
                format!("has the name of a built-in opponent; write ./{word} for it"),
            );
        }
    }

    /// Adds the files and folders of players that lie in no class: those that were listed, typed, linked or unpacked.
    fn add_own_sources(&mut self) -> Result<()> {
        let mut known: HashSet<PathBuf> = self.sources.iter().cloned().collect();
        for entry in &self.entries {
            let Some(command) = entry.player.command() else { continue };
            let folder = command.folder.clone().unwrap_or_default();
            let own = match &command.argv[..] {
                _ if command.private == Private::Folder => vec![folder],
                [file] if file.contains('/') => vec![folder.join(file)],
                // An interpreter and its libraries have to stay in sight.
                _ => (command.possible_paths().map(|word| folder.join(word)))
                    .filter(|file| matches!(FileType::by_name(file), Some(FileType::Source(_))))
                    .collect(),
            };
            // Only the user can have put a link among the entries: those of an archive are left out.
            let linked = entry.path.is_symlink().then(|| entry.path.canonicalize().ok()).flatten();
            let unpacked = entry.unpacked.as_ref().map(|private| private.root().to_owned());
            for path in unpacked.into_iter().chain(linked).chain(own) {
                let path = std::path::absolute(path)?;
                if !path.ancestors().any(|above| known.contains(above)) {
                    known.insert(path.clone());
                    self.sources.push(path);
                }
            }
        }
        Ok(())
    }

    /// Leaves each student in one entry: the latest that has code. Where the site tells no time, a later argument is
    /// the later. A group's entry stays with those who handed in nothing since.
    fn keep_latest(&mut self) {
        let mut places: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, entry) in self.entries.iter().enumerate() {
            let known =
                entry.player.students.iter().map(|student| student.key()).filter(|(_, id)| !id.is_empty());
            known.for_each(|(site, id)| places.entry((site, id.to_owned())).or_default().push(at));
        }
        places.retain(|_, places| places.len() > 1);
        let rank = |&at: &usize| (may_have_code(&self.entries[at]), self.entries[at].time.clone(), at);
        let latest: HashMap<_, _> = places
            .into_iter()
            .filter_map(|(student, places)| Some((student, places.iter().map(rank).max()?)))
            .collect();
        for (at, mut entry) in std::mem::take(&mut self.entries).into_iter().enumerate() {
            let chosen = |(site, id): (_, &str)| latest.get(&(site, id.to_owned()));
            let (staying, gone): (Vec<_>, Vec<_>) = (entry.player.students.iter().cloned())
                .partition(|student| chosen(student.key()).is_none_or(|&(.., place)| place == at));
            if let Some(student) = gone.first() {
                if staying.is_empty() {
                    let is_earlier = chosen(student.key())
                        .is_some_and(|(_, time, place)| (&entry.time, at) < (time, *place));
                    let reason = if is_earlier {
                        "was replaced by a later submission"
                    } else {
                        "has no code, so an earlier submission plays"
                    };
                    self.leave_out(&entry.path, reason);
                    continue;
                }
                entry.set_students(staying);
            }
            self.entries.push(entry);
        }
    }

    /// Takes in those that `words` stand for as opponents, which speak their own protocols. The word `panel` is
    /// passed over.
    pub(crate) fn admit_opponents(&mut self, words: &[String], defaults: &Defaults) -> Result<()> {
        let defaults = Defaults { protocol: None, ..defaults.clone() };
        for word in words {
            let mut opponents = Intake::default();
            match word.as_str() {
                "panel" => opponents.note_shadowed(word),
                _ => opponents = Intake::of(std::slice::from_ref(word), &defaults, false)?,
            }
            self.admit(opponents, Role::Opponent);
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

/// The protocol that a word names, if any, and the rest of it.
fn path_in(word: &str) -> (Option<Protocol>, &Path) {
    let (protocol, rest) = without_protocol(word).filter(|_| !Path::new(word).exists()).unzip();
    (protocol, Path::new(rest.unwrap_or(word)))
}

/// None for what a single game would take as it is. `typed` has the folder and the stem of every argument.
fn found_at(
    path: &Path,
    build: Option<Build>,
    is_alone: bool,
    typed: &HashSet<(Option<&Path>, Option<&OsStr>)>,
) -> Result<Option<Intake>> {
    Ok(Some(match FileType::of(path) {
        _ if path.to_str().and_then(Agent::builtin).is_some() => return Ok(None),
        _ if path.is_dir() => class::in_folder(path, build, is_alone)?,
        _ if !path.is_file() || is_executable(path) => return Ok(None),
        FileType::Archive => class::in_archive(path, build)?,
        FileType::Source(_) | FileType::Jar => {
            let is_others = |stem: &OsStr| typed.contains(&(path.parent(), Some(stem)));
            loose::entry(path, build.unwrap_or(Build::Auto), is_others)?.into()
        }
        _ => return Ok(None),
    }))
}

/// One that could not be unpacked may have.
fn may_have_code(entry: &Entry) -> bool {
    let folder = entry.player.command().and_then(|command| command.folder.as_deref());
    !entry.player.status.is_ready()
        || folder.is_some_and(|folder| survey(folder).iter().any(|file| file.file_type.is_code()))
}

/// A command may end in the name of a TOML file too, but is no file itself.
fn is_toml(path: &Path) -> bool {
    let word = path.to_string_lossy().to_lowercase();
    word.ends_with(".toml") && (path.is_file() || !word.contains(' '))
}
