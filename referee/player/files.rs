//! Which files are a program's own, and so go into its private copy.

use std::{
    env, fs,
    path::{Component, Path, PathBuf},
};

use super::{
    command::{Command, Private},
    tree,
};
use crate::process::{Blame, CopyError, FileList, SystemFolders};

pub(crate) struct PlayerFiles {
    pub working_folder: PathBuf,
    own_folder: PathBuf,
    /// An installed interpreter that the command names by its path. It runs in place, beside its libraries.
    pub interpreter: Option<PathBuf>,
    /// The opponent's files and the logs.
    foreign: Vec<PathBuf>,
    /// The files and folders that the command names.
    named: Vec<PathBuf>,
    /// Whether the user gave the folder; otherwise it is a guess from the command.
    folder_is_given: bool,
    folder_is_shared: bool,
}

impl PlayerFiles {
    /// Relative paths start from `here`.
    pub(crate) fn of(program: &Command, here: &Path, system: &SystemFolders) -> PlayerFiles {
        let working_folder = tidy(&here.join(program.folder.as_deref().unwrap_or(here)));
        let is_own = |path: &PathBuf| program.private == Private::Folder && path.starts_with(&working_folder);
        let first = program.argv.first().filter(|word| word.contains('/'));
        let interpreter = first.map(|word| tidy(&working_folder.join(word)));
        let interpreter = interpreter.filter(|file| !is_own(file) && is_installed_interpreter(file));
        let mut named: Vec<PathBuf> = program
            .possible_paths()
            .map(|piece| tidy(&working_folder.join(piece)))
            .filter(|path| Some(path) != interpreter.as_ref())
            .filter(|path| match path.parent() {
                Some(folder) if path.is_file() => !system.owns(folder) && !is_special(folder),
                _ => path.is_dir() && !is_common(path, system),
            })
            .collect();
        named.dedup();
        let own_folder = match named.first() {
            Some(first) if program.folder.is_none() && first.is_dir() => first.clone(),
            Some(first) if program.folder.is_none() => first.parent().unwrap_or(first).to_owned(),
            _ => working_folder.clone(),
        };
        PlayerFiles {
            folder_is_given: program.folder.is_some(),
            folder_is_shared: program.private == Private::Files || is_common(&own_folder, system),
            working_folder,
            own_folder,
            interpreter,
            foreign: Vec::new(),
            named,
        }
    }

    /// Keeps another player's files out of the copy.
    pub(crate) fn keep_apart_from(&mut self, other: PlayerFiles) {
        if other.own_folder != self.own_folder {
            self.foreign.push(other.own_folder);
        } else if !self.folder_is_given && self.named.first() != other.named.first() {
            self.folder_is_shared |= !self.named.is_empty();
        }
        self.foreign.extend(other.named.into_iter().filter(|path| !self.named.contains(path)));
    }

    /// Keeps a file or folder, given by an absolute path, out of the copy.
    pub(crate) fn leave_out(&mut self, path: &Path) {
        self.foreign.push(tidy(path));
    }

    /// The folders whose originals the program must not see.
    pub(crate) fn private_folders(&self) -> Vec<PathBuf> {
        [&self.own_folder, &self.working_folder].into_iter().chain(&self.foreign).cloned().collect()
    }

    /// The files to copy.
    pub(crate) fn list(&self) -> Result<FileList, CopyError> {
        let is_left_out = |path: &Path, is_folder| {
            self.foreign.iter().any(|foreign| foreign == path) || is_folder && tree::is_left_out(path)
        };
        let whole = (!self.folder_is_shared).then(|| FileList::default().with(&self.own_folder, is_left_out));
        let (files, is_covered) = match whole {
            Some(Err(error)) if self.folder_is_given || error.blame() == Blame::Machine => return Err(error),
            // A submission's own links are never followed, since they could lead to anyone's files.
            Some(Ok(files)) => (files, self.folder_is_given),
            _ => (FileList::default(), false),
        };
        let mut rest = self.named.iter().filter(|path| !(is_covered && path.starts_with(&self.own_folder)));
        rest.try_fold(files, |files, path| files.with(path, is_left_out))
    }
}

/// Whether a file is `PREFIX/bin/NAME` with a library of its own in `PREFIX/lib`, as in a virtualenv or a JDK.
fn is_installed_interpreter(file: &Path) -> bool {
    let Some(prefix) = file.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent) else {
        return false;
    };
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let language = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    fs::read_dir(prefix.join("lib")).into_iter().flatten().flatten().any(|library| {
        let name = library.file_name();
        name == "jvm.cfg" || name.to_string_lossy().starts_with(language) && library.path().is_dir()
    })
}

/// Whether a folder holds much that is no player's.
fn is_common(folder: &Path, system: &SystemFolders) -> bool {
    let common = [env::var_os("HOME").map(PathBuf::from), Some(env::temp_dir()), Some("/tmp".into())];
    common.into_iter().flatten().any(|common| common.starts_with(folder))
        || system.owns(folder)
        || is_special(folder)
}

fn is_special(folder: &Path) -> bool {
    ["/dev", "/proc", "/sys"].iter().any(|special| folder.starts_with(special))
        && !folder.starts_with("/dev/shm")
}

/// An absolute path without `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}
