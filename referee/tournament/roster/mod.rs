//! Who takes part: players from arguments, from a folder or from a TOML file.

mod file;
mod names;

use std::{
    env, fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use kalah::Opponent;

use super::{
    fingerprint,
    manifest::{Player, Role},
    run::is_run,
    say,
};
use crate::{
    seats::{Entrant, Kind, Private, Program},
    usage::Usage,
};

/// A player before it is built.
#[derive(Clone)]
pub struct Candidate {
    pub player: Player,
    pub build: Option<Vec<String>>,
    /// Longer names, for when another player has the same.
    other_names: Vec<String>,
}

#[derive(Default)]
pub struct Roster {
    pub candidates: Vec<Candidate>,
    /// Whether any came from a folder of players, and so are likely other people's.
    pub has_class: bool,
}

impl Candidate {
    pub fn new(name: String, kind: Kind, build: Option<Vec<String>>) -> Candidate {
        let takes_position = matches!(kind, Kind::Builtin(_));
        let (fingerprint, failure) = match fingerprint::of_player(&kind, build.as_deref()) {
            Ok(fingerprint) => (fingerprint, None),
            Err(why) => (String::new(), Some(format!("cannot start: {why:#}"))),
        };
        let player =
            Player { name, role: Role::Entrant, kind, fingerprint, takes_position, random_moves: 0, failure };
        Candidate { player, build, other_names: Vec::new() }
    }

    /// A built-in opponent, a file or a command.
    pub fn from_word(word: &str) -> Result<Candidate> {
        match Entrant::resolve(word)?.kind {
            Kind::Human => bail!(Usage::new("a person cannot play here; use `referee human PLAYER`")),
            Kind::Program(Program { argv, .. }) => {
                let path = (argv.len() == 1).then(|| PathBuf::from(&argv[0]));
                let candidate =
                    Candidate::new(word.to_owned(), program(argv, env::current_dir()?, Private::Files), None);
                Ok(path.into_iter().fold(candidate, |candidate, path| candidate.named_after(&path)))
            }
            builtin => Ok(Candidate::new(word.to_owned(), builtin, None)),
        }
    }

    fn submission(folder: &Path, build: Option<&[String]>) -> Result<Candidate> {
        let kind = program(vec!["./player".to_owned()], std::path::absolute(folder)?, Private::Folder);
        Ok(Candidate::new(String::new(), kind, build.map(<[String]>::to_vec)).named_after(folder))
    }

    fn named_after(mut self, path: &Path) -> Candidate {
        self.other_names = names::endings(path);
        self.player.name = self.other_names.remove(0);
        self
    }
}

pub fn program(argv: Vec<String>, folder: PathBuf, private: Private) -> Kind {
    Kind::Program(Program { argv, folder: Some(folder), private, ..Program::default() })
}

pub fn panel(role: Role) -> [Candidate; 6] {
    super::panel::members(role).map(|player| Candidate { player, build: None, other_names: Vec::new() })
}

impl Roster {
    /// Adds the players that `words` stand for. `build` is for those that have a folder of their own.
    pub fn add(&mut self, words: &[String], role: Role, build: Option<&[String]>) -> Result<()> {
        let first = self.candidates.len();
        for word in words {
            let path = Path::new(word);
            let is_alone = words.len() == 1 && role == Role::Entrant;
            if word == "panel" && role == Role::Opponent {
                self.candidates.extend(panel(role));
            } else if is_toml(word) {
                self.candidates.extend(file::read(path, build)?);
            } else if !path.is_dir() || word.parse::<Opponent>().is_ok() {
                self.candidates.push(Candidate::from_word(word)?);
            } else if !is_alone && is_submission(path, build.is_some()) {
                self.candidates.push(Candidate::submission(path, build)?);
            } else {
                self.add_class(path, build).context(Usage::new(format!("cannot read {}", path.display())))?;
            }
        }
        self.candidates[first..].iter_mut().for_each(|candidate| candidate.player.role = role);
        names::make_distinct(&mut self.candidates);
        Ok(())
    }

    fn add_class(&mut self, class: &Path, build: Option<&[String]>) -> Result<()> {
        self.has_class = true;
        let mut paths = fs::read_dir(class)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default();
            if name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || is_run(&path) {
                continue;
            }
            let is_executable =
                path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
            match name.to_str() {
                None => say(&format!("warning: leaving out {}, whose name is not UTF-8", path.display())),
                Some(name) if is_executable => {
                    let kind =
                        program(vec![format!("./{name}")], std::path::absolute(class)?, Private::Files);
                    self.candidates.push(Candidate::new(String::new(), kind, None).named_after(&path));
                }
                Some(_) if !path.is_dir() => {}
                Some(_) if build.is_some() || path.join("player").exists() => {
                    self.candidates.push(Candidate::submission(&path, build)?);
                }
                Some(_) => say(&format!(
                    "warning: leaving out {}, which has no `player` (see --build)",
                    path.display()
                )),
            }
        }
        Ok(())
    }
}

/// A command may end in the name of a TOML file too, but is no file itself.
fn is_toml(word: &str) -> bool {
    word.to_lowercase().ends_with(".toml") && (Path::new(word).is_file() || !word.contains(' '))
}

/// Tells one player's folder from a folder of players.
fn is_submission(folder: &Path, is_built: bool) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    let is_flat = || fs::read_dir(folder).into_iter().flatten().flatten().all(|entry| !entry.path().is_dir());
    has("player") || is_built && (has("Makefile") || has("makefile") || is_flat())
}
