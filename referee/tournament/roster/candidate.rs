//! A player before it is built.

use std::{
    env,
    path::{Component, Path, PathBuf},
};

use anyhow::{Result, bail};
use kalah::protocol::Protocol;

use crate::{
    seat::{Entrant, Kind},
    submission::{Build, Origin, Private, Program, Submission},
    support::usage::Usage,
    tournament::manifest::{Player, Role},
};

#[derive(Clone)]
pub(crate) struct Candidate {
    pub player: Player,
    /// None for a built-in opponent.
    pub submission: Option<Submission>,
    /// Longer names, for when another player has the same.
    pub(super) other_names: Vec<String>,
}

impl Candidate {
    pub(crate) fn new(name: String, kind: Kind, build: Option<Vec<String>>) -> Candidate {
        let submission = match &kind {
            Kind::Program(program) => Some(Submission {
                name: Some(name.clone()),
                program: program.clone(),
                build: build.and_then(Build::of),
                ..Submission::default()
            }),
            _ => None,
        };
        Candidate::of(name, kind, submission)
    }

    /// Whatever keeps it from being fingerprinted is met again, and judged, when it is built.
    fn of(name: String, kind: Kind, submission: Option<Submission>) -> Candidate {
        let build = submission.as_ref().and_then(|submission| submission.build.as_ref()).map(Build::words);
        let player = Player {
            name,
            role: Role::Entrant,
            fingerprint: kind.fingerprint(build.as_deref()).unwrap_or_default(),
            kind,
            takes_position: submission
                .as_ref()
                .is_none_or(|it| it.takes_position || it.program.protocol.takes_any_position()),
            random_moves: 0,
            failure: None,
            origin: Origin::default(),
        };
        Candidate { player, submission, other_names: Vec::new() }
    }

    pub(super) fn ready(player: Player) -> Candidate {
        Candidate { player, submission: None, other_names: Vec::new() }
    }

    /// A built-in opponent, a file or a command.
    pub(crate) fn from_word(word: &str) -> Result<Candidate> {
        match Entrant::resolve(word)?.kind {
            Kind::Human => bail!(Usage::new("a person cannot play here; use `referee human PLAYER`")),
            Kind::Program(program) => {
                let path = (program.argv.len() == 1).then(|| PathBuf::from(&program.argv[0]));
                let program =
                    Program { folder: Some(env::current_dir()?), private: Private::Files, ..program };
                let candidate = Candidate::new(word.to_owned(), Kind::Program(program), None);
                Ok(path.into_iter().fold(candidate, |candidate, path| candidate.named_after(&path)))
            }
            builtin => Ok(Candidate::new(word.to_owned(), builtin, None)),
        }
    }

    pub(super) fn handed_in(submission: Submission) -> Candidate {
        let (name, path) = (submission.label(), submission.name.is_none().then(|| submission.path.clone()));
        let with_id = submission.students.first().map(|student| format!("{name} ({})", student.id));
        let candidate = Candidate::of(name, Kind::Program(submission.program.clone()), Some(submission));
        match path {
            Some(path) => candidate.named_after(&path),
            None => Candidate { other_names: Vec::from_iter(with_id), ..candidate },
        }
    }

    /// Gives a program this protocol, if there is one.
    pub(crate) fn speaking(self, protocol: Option<Protocol>) -> Candidate {
        let (Some(mut submission), Some(protocol)) = (self.submission.clone(), protocol) else { return self };
        submission.program.protocol = protocol;
        let kind = Kind::Program(submission.program.clone());
        Candidate { other_names: self.other_names, ..Candidate::of(self.player.name, kind, Some(submission)) }
    }

    pub(crate) fn is_built(&self) -> bool {
        self.submission.as_ref().is_some_and(|submission| submission.build.is_some())
    }

    /// Its names are ever longer endings of the path: `player`, `ann/player`, `class/ann/player`.
    fn named_after(mut self, path: &Path) -> Candidate {
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let parts = whole.components().filter(|part| *part != Component::RootDir);
        let parts = Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy()));
        let endings = (0..parts.len()).rev().map(|first| parts[first..].join("/"));
        self.other_names = endings.chain([whole.display().to_string()]).collect();
        self.player.name = self.other_names.remove(0);
        self
    }
}

pub(crate) fn program(argv: Vec<String>, folder: PathBuf, private: Private) -> Kind {
    Kind::Program(Program { argv, folder: Some(folder), private, ..Program::default() })
}
