//! Which files are a program's own, and so go into its private copy.

use std::{
    env,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{Private, Program};
use crate::process::{archive::Parcel, sandbox};

pub(crate) struct Belongings {
    pub working_folder: PathBuf,
    pub own_folder: PathBuf,
    /// The opponent's files and the logs.
    pub foreign: Vec<PathBuf>,
    /// The files and folders that the command names.
    named: Vec<PathBuf>,
    /// Whether the user gave the folder; otherwise it is a guess from the command.
    folder_is_given: bool,
    folder_is_shared: bool,
}

impl Belongings {
    pub(crate) fn of(
        program: &Program,
        opponent: Option<&Program>,
        logs: Option<&Path>,
    ) -> Result<Belongings> {
        let here = env::current_dir().context("cannot find the current folder")?;
        let mut own = Belongings::alone(program, &here);
        if let Some(other) = opponent.map(|opponent| Belongings::alone(opponent, &here)) {
            if other.own_folder != own.own_folder {
                own.foreign.push(other.own_folder);
            } else if !own.folder_is_given && own.named.first() != other.named.first() {
                own.folder_is_shared |= !own.named.is_empty();
            }
            own.foreign.extend(other.named.into_iter().filter(|path| !own.named.contains(path)));
        }
        own.foreign.extend(logs.map(|logs| tidy(&here.join(logs))));
        Ok(own)
    }

    fn alone(program: &Program, here: &Path) -> Belongings {
        let working_folder = tidy(&here.join(program.folder.as_deref().unwrap_or(here)));
        let mut named: Vec<PathBuf> = program
            .possible_paths()
            .map(|piece| tidy(&working_folder.join(piece)))
            .filter(|path| match path.parent() {
                Some(folder) if path.is_file() => !sandbox::is_system(folder) && !is_special(folder),
                _ => path.is_dir() && !is_common(path),
            })
            .collect();
        named.dedup();
        let own_folder = match named.first() {
            Some(first) if program.folder.is_none() && first.is_dir() => first.clone(),
            Some(first) if program.folder.is_none() => first.parent().unwrap_or(first).to_owned(),
            _ => working_folder.clone(),
        };
        Belongings {
            folder_is_given: program.folder.is_some(),
            folder_is_shared: program.private == Private::Files || is_common(&own_folder),
            working_folder,
            own_folder,
            foreign: Vec::new(),
            named,
        }
    }

    /// The files to copy, or why they are too many.
    pub(crate) fn pack(&self) -> Result<Parcel, String> {
        let whole = (!self.folder_is_shared).then(|| Parcel::of_folder(&self.own_folder, &self.foreign));
        let (mut parcel, covered) = match whole {
            Some(Err(why)) if self.folder_is_given => return Err(why),
            // A submission's own links are never followed, since they could lead to anyone's files.
            Some(Ok(parcel)) => (parcel, self.folder_is_given),
            _ => (Parcel::default(), false),
        };
        for path in self.named.iter().filter(|path| !(covered && path.starts_with(&self.own_folder))) {
            parcel.add(path, &self.foreign)?;
        }
        Ok(parcel)
    }
}

/// Whether a folder holds much that is no player's.
fn is_common(folder: &Path) -> bool {
    let common = [env::var_os("HOME").map(PathBuf::from), Some(env::temp_dir()), Some("/tmp".into())];
    common.into_iter().flatten().any(|common| common.starts_with(folder))
        || sandbox::is_system(folder)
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
