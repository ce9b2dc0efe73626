//! The files of a submission: those that are fingerprinted, built and played with.

use std::path::Path;

use super::{output_folder, run_folder::is_run};
use crate::process::{CopyError, FileList, copy_folder};

/// Whether a folder is a history or the referee's own output, and so no part of a player.
pub(crate) fn is_left_out(folder: &Path) -> bool {
    folder.ends_with(".git") || is_run(folder) || output_folder::is_marked(folder)
}

/// `root` and everything of the player's under it.
pub(crate) fn list(root: &Path) -> Result<FileList, CopyError> {
    FileList::strict().with(root, |path, is_folder| is_folder && is_left_out(path))
}

/// Replaces `copy` by a writable copy of `source`, which has the same fingerprint.
pub(crate) fn copy(source: &Path, copy: &Path) -> Result<(), CopyError> {
    copy_folder(&list(source)?, source, copy)
}
