//! What one author handed in, before it is built.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::program::{Private, Program};

/// The program that a folder runs unless it is told another.
pub(super) const PLAYER: &str = "player";

#[derive(Clone, Default)]
pub(crate) struct Submission {
    /// Without one, it is named after its path.
    pub name: Option<String>,
    /// Where it was found, as the user would write it.
    pub path: PathBuf,
    pub program: Program,
    pub build: Option<Vec<String>>,
    pub takes_position: bool,
    /// Whether it is one of a folder of players, and so likely someone else's.
    pub is_in_class: bool,
}

impl Submission {
    /// A folder that holds a `player`, or should once it is built.
    pub(super) fn of_folder(path: &Path, build: Option<&[String]>) -> Result<Submission> {
        let program = program(path, PLAYER, Private::Folder)?;
        let build = build.map(<[String]>::to_vec);
        Ok(Submission { path: path.to_owned(), program, build, ..Submission::default() })
    }

    pub(super) fn of_executable(path: &Path) -> Result<Submission> {
        let (folder, file) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        let program = program(folder, &file.to_string_lossy(), Private::Files)?;
        Ok(Submission { path: path.to_owned(), program, ..Submission::default() })
    }

    /// Whether it is a folder with nothing to run and no build to make it.
    pub(crate) fn lacks_program(&self) -> bool {
        self.is_in_class && self.build.is_none() && self.path.is_dir() && !self.path.join(PLAYER).exists()
    }
}

fn program(folder: &Path, file: &str, private: Private) -> Result<Program> {
    let folder = Some(std::path::absolute(folder)?);
    Ok(Program { argv: vec![format!("./{file}")], folder, private, ..Program::default() })
}
