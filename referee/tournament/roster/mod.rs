//! Who takes part: players from arguments, from a folder or from a TOML file.

mod file;
mod names;

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::manifest::{Player, Role};
use crate::{
    seat::{Entrant, Kind},
    submission::{
        Private, Program,
        class::{self, Submission},
    },
    support::{progress::say, usage::Usage},
};

/// A player before it is built.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub player: Player,
    pub build: Option<Vec<String>>,
    /// Longer names, for when another player has the same.
    other_names: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Roster {
    pub candidates: Vec<Candidate>,
    /// Whether any came from a folder of players, and so are likely other people's.
    pub has_class: bool,
}

impl Candidate {
    pub(crate) fn new(name: String, kind: Kind, build: Option<Vec<String>>) -> Candidate {
        let takes_position = matches!(kind, Kind::Builtin(_));
        let (fingerprint, failure) = match kind.fingerprint(build.as_deref()) {
            Ok(fingerprint) => (fingerprint, None),
            Err(why) => (String::new(), Some(format!("cannot start: {why:#}"))),
        };
        let player =
            Player { name, role: Role::Entrant, kind, fingerprint, takes_position, random_moves: 0, failure };
        Candidate { player, build, other_names: Vec::new() }
    }

    /// A built-in opponent, a file or a command.
    pub(crate) fn from_word(word: &str) -> Result<Candidate> {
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

    fn handed_in(submission: &Submission, build: Option<&[String]>) -> Result<Candidate> {
        let mut program = submission.program();
        program.folder = program.folder.map(std::path::absolute).transpose()?;
        let build = build.filter(|_| program.private == Private::Folder).map(<[String]>::to_vec);
        Ok(Candidate::new(String::new(), Kind::Program(program), build).named_after(submission.path()))
    }

    fn named_after(mut self, path: &Path) -> Candidate {
        self.other_names = names::endings(path);
        self.player.name = self.other_names.remove(0);
        self
    }
}

pub(crate) fn program(argv: Vec<String>, folder: PathBuf, private: Private) -> Kind {
    Kind::Program(Program { argv, folder: Some(folder), private, ..Program::default() })
}

pub(crate) fn panel(role: Role) -> [Candidate; 6] {
    super::panel::members(role).map(|player| Candidate { player, build: None, other_names: Vec::new() })
}

impl Roster {
    /// Adds the players that `words` stand for. `build` is for those that have a folder of their own.
    pub(crate) fn add(&mut self, words: &[String], role: Role, build: Option<&[String]>) -> Result<()> {
        let first = self.candidates.len();
        for word in words {
            let path = Path::new(word);
            let is_alone = words.len() == 1 && role == Role::Entrant;
            if word == "panel" && role == Role::Opponent {
                self.candidates.extend(panel(role));
            } else if is_toml(word) {
                self.candidates.extend(file::read(path, build)?);
            } else if !path.is_dir() || is_builtin(word) {
                self.candidates.push(Candidate::from_word(word)?);
            } else if (is_alone || !class::looks_like_one_player(path, build.is_some()))
                && let Some(class) = class::submissions_in(path, build.is_some())?
            {
                self.add_class(class, build)?;
            } else {
                self.candidates.push(Candidate::handed_in(&Submission::Folder(path.to_owned()), build)?);
            }
        }
        self.candidates[first..].iter_mut().for_each(|candidate| candidate.player.role = role);
        names::make_distinct(&mut self.candidates);
        Ok(())
    }

    fn add_class(&mut self, class: Vec<Submission>, build: Option<&[String]>) -> Result<()> {
        self.has_class = true;
        for submission in class {
            if build.is_some() || submission.has_program() {
                self.candidates.push(Candidate::handed_in(&submission, build)?);
            } else {
                let path = submission.path().display();
                say(&format!("warning: leaving out {path}, which has no `player` (see --build)"));
            }
        }
        Ok(())
    }
}

/// By its exact name, as in a single game.
fn is_builtin(word: &str) -> bool {
    Entrant::resolve(word).is_ok_and(|entrant| matches!(entrant.kind, Kind::Builtin(_)))
}

/// A command may end in the name of a TOML file too, but is no file itself.
fn is_toml(word: &str) -> bool {
    word.to_lowercase().ends_with(".toml") && (Path::new(word).is_file() || !word.contains(' '))
}
