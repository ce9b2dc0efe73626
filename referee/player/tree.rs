//! The files of a player: those that are fingerprinted, built and played with. The referee's own output is none
//! of them, wherever it lies.

use std::{fs, io, path::Path};

use crate::process::{CopyError, FileList, copy_folder};

pub(crate) const MANIFEST: &str = "tournament.json";
pub(crate) const LOCK: &str = "tournament.lock";
const OUTPUT_MARKER: &str = ".kalah-output";

/// Whether a folder is a history or the referee's own output, and so no part of a player.
pub(crate) fn is_left_out(folder: &Path) -> bool {
    folder.ends_with(".git") || [LOCK, MANIFEST, OUTPUT_MARKER].iter().any(|name| folder.join(name).exists())
}

/// `root` and everything of the player's under it.
pub(crate) fn list(root: &Path) -> Result<FileList, CopyError> {
    FileList::strict().with(root, |path, is_folder| is_folder && is_left_out(path))
}

/// Replaces `copy` by a writable copy of `source`, which has the same fingerprint.
pub(crate) fn copy(source: &Path, copy: &Path) -> Result<(), CopyError> {
    copy_folder(&list(source)?, source, copy)
}

/// As `create_dir_all`, but marks the outermost folder that it makes as the referee's output. A folder of the
/// user's is never marked.
pub(crate) fn create_output(folder: &Path) -> io::Result<()> {
    let outermost =
        folder.ancestors().take_while(|path| !path.as_os_str().is_empty() && !path.exists()).last();
    let is_inside_output =
        outermost.and_then(Path::parent).is_some_and(|parent| parent.join(OUTPUT_MARKER).exists());
    fs::create_dir_all(folder)?;
    outermost.filter(|_| !is_inside_output).map_or(Ok(()), |made| fs::write(made.join(OUTPUT_MARKER), ""))
}
