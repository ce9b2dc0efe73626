//! Readies the copy of a submission for its build.

use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
    time::{Duration, SystemTime},
};

use crate::entry::{
    PLAYER,
    survey::{FileType, ProjectFile},
};

/// Undoes what Windows, an editor or a course site did: line ends, byte order marks and lost execute bits.
pub(super) fn repair(folder: &Path, files: &[ProjectFile]) -> io::Result<()> {
    for file in files {
        let path = folder.join(&file.path);
        // A script may carry an archive after its text.
        if !file.text.is_empty() && !file.text.contains('\0') {
            fs::write(&path, &file.text)?;
        }
        if file.file_type == FileType::Binary || file.text.starts_with("#!") {
            fs::set_permissions(&path, Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}

/// Sees to it that nothing which an earlier build made is taken for up to date: it may be another machine's, or
/// older than the source. What was compiled from the source goes, and any other program is made to look old.
pub(super) fn remove_stale(folder: &Path, files: &mut Vec<ProjectFile>) -> io::Result<()> {
    let sources =
        files.iter().filter(|file| file.file_type.is_compiled_source() || file.file_type == FileType::Header);
    let stems = Vec::from_iter(sources.map(|file| file.stem().into_owned()));
    // Age means nothing to a rule with no prerequisites.
    let has_bare_rule = files.iter().any(|file| file.prerequisites(PLAYER) == Some(""))
        && !files
            .iter()
            .any(|file| file.prerequisites(".PHONY").is_some_and(|targets| targets.contains(PLAYER)));
    let is_stale = |file: &mut ProjectFile| match file.file_type {
        _ if has_bare_rule && file.name() == PLAYER => true,
        FileType::Binary | FileType::ForeignBinary => !stems.is_empty(),
        // Java names an inner class after its outer one. An object without source may be the course's.
        FileType::Object => stems.iter().any(|stem| file.stem().split('$').next() == Some(stem)),
        _ => false,
    };
    files.extract_if(.., is_stale).try_for_each(|file| fs::remove_file(folder.join(file.path)))?;
    let now = SystemTime::now();
    for file in files {
        let is_made = file.file_type == FileType::Object
            || file.file_type.is_program() && file.path.extension().is_none_or(|e| e == "jar");
        let hours = 1 + u64::from(is_made) + u64::from(file.name() == PLAYER);
        File::open(folder.join(&file.path))?.set_modified(now - Duration::from_hours(hours))?;
    }
    Ok(())
}
