//! The files of a player: those that are fingerprinted, built and played with. The referee's own output is none
//! of them, wherever it lies.

use std::{
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
};

use crate::process::{CopyError, FileList};

pub(crate) const MANIFEST: &str = "tournament.json";
pub(crate) const LOCK: &str = "tournament.lock";
const OUTPUT_MARKER: &str = ".kalah-output";
const RUN_FOLDERS: [&str; 6] = ["builds", "checks", "feedback", "games", "slurm", "solved"];
/// The extensions of a run's own files, and of notes about them.
const DATA: [&str; 11] = ["bak", "csv", "html", "json", "lock", "log", "md", "pdf", "svg", "txt", "xlsx"];

/// Whether a folder is a history or the referee's own output, and so no part of a player. Where a run was made in a
/// project's own folder, only the run's sub-folders are.
pub(crate) fn is_left_out(folder: &Path) -> bool {
    let is_run = |folder: &Path| [LOCK, MANIFEST].iter().any(|name| folder.join(name).exists());
    let is_named_like_a_part = |path: &Path| RUN_FOLDERS.iter().any(|name| path.ends_with(name));
    let is_authors = |path: PathBuf| match path.extension().and_then(OsStr::to_str) {
        _ if path.is_dir() => !is_named_like_a_part(&path),
        extension => !extension.is_some_and(|extension| DATA.contains(&extension)),
    };
    let has_authors_files = || {
        let visible = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut visible = visible.filter(|found| !found.file_name().as_encoded_bytes().starts_with(b"."));
        visible.any(|found| is_authors(found.path()))
    };
    folder.ends_with(".git")
        || folder.join(OUTPUT_MARKER).exists()
        || is_named_like_a_part(folder) && folder.with_file_name(LOCK).exists()
        || is_run(folder) && !has_authors_files()
}

/// `root` and everything of the player's under it.
pub(crate) fn list(root: &Path) -> Result<FileList, CopyError> {
    FileList::strict().with(root, |path, is_folder| is_folder && is_left_out(path))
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
