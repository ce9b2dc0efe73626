//! Who takes part: players from arguments, from a folder or from a TOML file.

mod names;

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::manifest::{Player, Role};
use crate::{
    seat::{Entrant, Kind},
    submission::{Found, Private, Program, Submission, find},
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

/// What holds for players that do not say otherwise.
#[derive(Default)]
pub(crate) struct Defaults {
    pub build: Option<Vec<String>>,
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
        let player = Player {
            name,
            role: Role::Entrant,
            kind,
            fingerprint,
            takes_position,
            random_moves: 0,
            failure,
            origin: Default::default(),
        };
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

    fn handed_in(submission: Submission) -> Candidate {
        let Submission { name, path, program, build, takes_position, .. } = submission;
        let mut candidate = Candidate::new(name.clone().unwrap_or_default(), Kind::Program(program), build);
        candidate.player.takes_position = takes_position;
        if name.is_some() { candidate } else { candidate.named_after(&path) }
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
    /// Adds the players that `words` stand for.
    pub(crate) fn enter(&mut self, words: &[String], role: Role, defaults: &Defaults) -> Result<()> {
        self.add(words, role, defaults.build.as_deref())
    }

    /// Adds the players that `words` stand for. `build` is for those that have a folder of their own.
    pub(crate) fn add(&mut self, words: &[String], role: Role, build: Option<&[String]>) -> Result<()> {
        let first = self.candidates.len();
        for word in words {
            if word == "panel" && role == Role::Opponent {
                self.candidates.extend(panel(role));
            } else {
                let is_alone = words.len() == 1 && role == Role::Entrant;
                find(word, build, is_alone)?.into_iter().try_for_each(|found| self.admit(found))?;
            }
        }
        self.candidates[first..].iter_mut().for_each(|candidate| candidate.player.role = role);
        names::make_distinct(&mut self.candidates);
        Ok(())
    }

    fn admit(&mut self, found: Found) -> Result<()> {
        self.has_class |= matches!(&found, Found::Submission(submission) if submission.is_in_class);
        self.candidates.push(match found {
            Found::Word(word) => Candidate::from_word(&word)?,
            Found::Builtin { name, opponent } => Candidate::new(name, Kind::Builtin(opponent), None),
            Found::Submission(submission) if submission.lacks_program() => {
                let path = submission.path.display();
                say(&format!("warning: leaving out {path}, which has no `player` (see --build)"));
                return Ok(());
            }
            Found::Submission(submission) => Candidate::handed_in(*submission),
        });
        Ok(())
    }
}
