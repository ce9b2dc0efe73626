//! The players in a folder, for `tournament` and `check` alike.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{Private, Program, run_folder::is_run};
use crate::support::{progress::say, text, usage::Usage};

const PLAYER: &str = "player";

/// What was handed in.
pub(crate) enum Submission {
    Executable(PathBuf),
    /// It holds a `player`, or should once it is built.
    Folder(PathBuf),
}

impl Submission {
    pub(crate) fn path(&self) -> &Path {
        let (Submission::Executable(path) | Submission::Folder(path)) = self;
        path
    }

    pub(crate) fn has_program(&self) -> bool {
        !matches!(self, Submission::Folder(folder) if !folder.join(PLAYER).exists())
    }

    pub(crate) fn program(&self) -> Program {
        let (folder, file, private) = match self {
            Submission::Executable(path) => {
                (path.parent().unwrap_or(path), path.file_name().unwrap_or_default(), Private::Files)
            }
            Submission::Folder(folder) => (folder.as_path(), PLAYER.as_ref(), Private::Folder),
        };
        let argv = vec![format!("./{}", file.display())];
        Program { argv, folder: Some(folder.to_owned()), private, ..Program::default() }
    }
}

/// Each executable and each sub-folder, by name. None if the folder is itself one player's: its only program
/// is its own `player`, or it `is_built` and has only source.
pub(crate) fn submissions_in(folder: &Path, is_built: bool) -> Result<Option<Vec<Submission>>> {
    let listing = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing
        .with_context(|| Usage::new(format!("cannot read {}", text::escape(&folder.to_string_lossy()))))?;
    paths.sort();
    let found: Vec<Submission> = paths.into_iter().filter_map(submission).collect();
    let programs: Vec<&Submission> = found.iter().filter(|found| found.has_program()).collect();
    let is_one_player = match programs[..] {
        [Submission::Executable(only)] => only.ends_with(PLAYER),
        _ => is_built && found.is_empty(),
    };
    Ok((!is_one_player).then_some(found))
}

fn submission(path: PathBuf) -> Option<Submission> {
    let (name, facts) = (path.file_name()?, path.metadata().ok()?);
    let is_executable = facts.is_file() && facts.permissions().mode() & 0o111 != 0;
    let is_litter = name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || is_run(&path);
    if is_litter || !(is_executable || facts.is_dir()) {
        return None;
    }
    if name.to_str().is_none() {
        say(&format!("warning: leaving out {}, whose name is not UTF-8", path.display()));
        return None;
    }
    Some(if is_executable { Submission::Executable(path) } else { Submission::Folder(path) })
}

/// Whether a folder that is named among other players is one player's, whatever else it holds.
pub(crate) fn looks_like_one_player(folder: &Path, is_built: bool) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    let is_flat = || fs::read_dir(folder).into_iter().flatten().flatten().all(|entry| !entry.path().is_dir());
    has(PLAYER) || is_built && (has("Makefile") || has("makefile") || is_flat())
}

pub(crate) fn warn_unless_sandboxed(sandbox: bool) {
    if !sandbox {
        say("warning: without --sandbox, these programs can read and change whatever you can");
    }
}
