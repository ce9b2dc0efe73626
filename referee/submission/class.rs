//! The submissions in a folder.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    handed_in::{PLAYER, Submission},
    run_folder::is_run,
};
use crate::support::{progress::say, text, usage::Usage};

/// Each executable and each sub-folder, by name; or the folder itself, if it is one player's.
pub(super) fn submissions_in(
    folder: &Path,
    build: Option<&[String]>,
    is_alone: bool,
) -> Result<Vec<Submission>> {
    let listing = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listing.with_context(|| Usage::new(format!("cannot read {}", text::escape_path(folder))))?;
    paths.retain(|path| is_submission(path));
    paths.sort();
    if is_one_player(folder, &paths, build.is_some(), is_alone) {
        return Ok(vec![Submission::of_folder(folder, build)?]);
    }
    let submission = |path: &PathBuf| {
        let found =
            if path.is_dir() { Submission::of_folder(path, build) } else { Submission::of_executable(path) };
        Ok(Submission { is_in_class: true, ..found? })
    };
    paths.iter().map(submission).collect()
}

fn is_one_player(folder: &Path, members: &[PathBuf], is_built: bool, is_alone: bool) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    let is_flat = !members.iter().any(|path| path.is_dir());
    if !is_alone && (has(PLAYER) || is_built && (has("Makefile") || has("makefile") || is_flat)) {
        return true;
    }
    match Vec::from_iter(members.iter().filter(|path| path.is_file() || path.join(PLAYER).exists()))[..] {
        [only] if only.is_file() => only.ends_with(PLAYER),
        _ => is_built && members.is_empty(),
    }
}

fn is_submission(path: &Path) -> bool {
    let (Some(name), Ok(facts)) = (path.file_name(), path.metadata()) else { return false };
    let is_executable = facts.is_file() && facts.permissions().mode() & 0o111 != 0;
    let is_litter = name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || is_run(path);
    if is_litter || !(is_executable || facts.is_dir()) {
        return false;
    }
    if name.to_str().is_none() {
        say(&format!("warning: leaving out {}, whose name is not UTF-8", path.display()));
    }
    name.to_str().is_some()
}

pub(crate) fn warn_unless_sandboxed(sandbox: bool) {
    if !sandbox {
        say("warning: without --sandbox, these programs can read and change whatever you can");
    }
}
