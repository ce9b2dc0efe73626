//! What one author handed in, before it is built.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{
    origin::Student,
    program::{Private, Program},
};
use crate::support::usage::Usage;

/// The program that a folder runs unless it is told another.
pub(super) const PLAYER: &str = "player";

#[derive(Clone, Default)]
pub(crate) struct Submission {
    /// Without one, it is named after its path.
    pub name: Option<String>,
    /// Where it was found, as the user would write it.
    pub path: PathBuf,
    pub students: Vec<Student>,
    pub program: Program,
    pub build: Option<Build>,
    pub takes_position: bool,
    /// Whether it is one of a folder of players, and so likely someone else's.
    pub is_in_class: bool,
    /// Why it cannot play, in words that follow "it".
    pub failure: Option<String>,
    /// Where its files were unpacked. They must stay until it is built.
    pub unpacked: Option<Arc<TempDir>>,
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

pub(super) fn default_command() -> Vec<String> {
    vec![format!("./{PLAYER}")]
}

impl Submission {
    /// A folder that holds a `player`, or should once it is built.
    pub(super) fn of_folder(path: &Path, build: Option<Build>) -> Result<Submission> {
        let program = program(path, default_command(), Private::Folder)?;
        Ok(Submission { path: path.to_owned(), program, build, ..Submission::default() })
    }

    pub(super) fn of_executable(path: &Path) -> Result<Submission> {
        let (folder, file) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        let program = program(folder, vec![format!("./{}", file.display())], Private::Files)?;
        Ok(Submission { path: path.to_owned(), program, ..Submission::default() })
    }

    /// Whether it is a folder of a class that has nothing to run, and no build to make it.
    pub(crate) fn lacks_program(&self) -> bool {
        let is_bare =
            self.build.is_none() && self.program.private == Private::Folder && self.students.is_empty();
        self.is_in_class
            && is_bare
            && self.program.argv == default_command()
            && !self.path.join(PLAYER).exists()
    }

    /// Its name, or else its path.
    pub(crate) fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.path.to_string_lossy().into_owned())
    }

    /// Names it after its authors.
    pub(super) fn by(self, students: Vec<Student>) -> Submission {
        let known_as = |student: &Student| {
            if student.name.is_empty() { student.id.clone() } else { student.name.clone() }
        };
        let name = Vec::from_iter(students.iter().map(known_as)).join(" & ");
        Submission { name: Some(name).filter(|name| !name.is_empty()), students, ..self }
    }
}

fn program(folder: &Path, argv: Vec<String>, private: Private) -> Result<Program> {
    Ok(Program { argv, folder: Some(std::path::absolute(folder)?), private, ..Program::default() })
}
