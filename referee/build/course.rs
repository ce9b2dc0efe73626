//! The files that a course gives its students: the starter that they began with, and the overlay that replaces theirs.

use std::{
    collections::HashSet,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::recipe::Recipe;
use crate::{
    entry::survey::{ProjectFile, survey},
    player::{Agent, Command, Private, fingerprint::digest, source, tree},
    process::{FileKind, remove_folder},
    support::{text, usage::Usage},
};

#[derive(Default)]
pub(super) struct Course {
    pub overlay: Option<PathBuf>,
    /// The digest of each file of both folders. It is empty without a starter.
    given: HashSet<u64>,
    /// What an entry's fingerprint gets from both.
    pub words: Vec<String>,
    /// The digest of the starter's source.
    pub source: Option<String>,
}

impl Course {
    pub(super) fn read(starter: Option<&Path>, overlay: Option<&Path>) -> Result<Course> {
        let mut course = Course {
            overlay: overlay.map(Path::to_owned),
            source: starter.and_then(source::digest),
            ..Course::default()
        };
        for (option, folder) in [("--starter", starter), ("--overlay", overlay)] {
            let Some(folder) = folder else { continue };
            let whole =
                Command { folder: Some(folder.to_owned()), private: Private::Folder, ..Command::default() };
            let fingerprint = Agent::Program(whole).fingerprint(None);
            let unread = || Usage::new(format!("cannot read {option} {}", text::escape_path(folder)));
            course.words.extend([option.to_owned(), fingerprint.with_context(unread)?]);
            if starter.is_some() {
                course.given.extend(survey(folder).iter().filter_map(|file| contents(folder, file)));
            }
        }
        Ok(course)
    }

    /// Those of the `files` in `folder` that are the course's, whatever they are called and however they were saved.
    pub(super) fn given<'a>(&self, folder: &Path, files: &'a [ProjectFile]) -> Given<'a> {
        let is_given = |file: &&ProjectFile| {
            !self.given.is_empty() && contents(folder, file).is_some_and(|it| self.given.contains(&it))
        };
        Given(files.iter().filter(is_given).map(|file| &*file.path).collect())
    }

    /// Whatever is in a file's way goes, so that nothing is written through a student's link.
    pub(super) fn lay_over(&self, copy: &Path) -> Result<()> {
        let Some(overlay) = &self.overlay else { return Ok(()) };
        for (path, kind) in tree::list(overlay)?.iter().skip(1) {
            let target = copy.join(path.strip_prefix(overlay)?);
            if matches!(kind, FileKind::Folder) && target.symlink_metadata().is_ok_and(|found| found.is_dir())
            {
                continue;
            }
            remove_folder(&target)?;
            match kind {
                FileKind::Folder => fs::create_dir(&target)?,
                FileKind::Link(to) => symlink(to, &target)?,
                FileKind::File { is_executable, .. } => {
                    fs::copy(path, &target)?;
                    let mode = if *is_executable { 0o755 } else { 0o644 };
                    fs::set_permissions(&target, fs::Permissions::from_mode(mode))?;
                }
            }
        }
        Ok(())
    }
}

pub(super) struct Given<'a>(HashSet<&'a Path>);

impl Given<'_> {
    /// Whether the student has changed nothing of this candidate.
    pub(super) fn covers(&self, recipe: &Recipe) -> bool {
        !recipe.parts.is_empty() && recipe.parts.iter().all(|part| self.0.contains(&**part))
    }
}

fn contents(folder: &Path, file: &ProjectFile) -> Option<u64> {
    match file.file_type.is_text() && !file.text.is_empty() {
        true => Some(digest([String::from_iter(file.text.split_whitespace())])),
        false => fs::read(folder.join(&file.path)).ok().map(|bytes| digest([bytes])),
    }
}
