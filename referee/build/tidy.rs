//! Readies the copy of an entry for its build.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    time::{Duration, SystemTime},
};

use super::{java::Java, native::includes};
use crate::entry::{
    PLAYER,
    survey::{FileType, Language, ProjectFile},
};

/// Undoes what Windows, an editor or a course site did: encodings, line ends and lost execute bits.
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
    // On Windows and macOS, "Board.h" finds board.h.
    let headers = files.iter().filter(|file| file.file_type == FileType::Header);
    let headers = HashMap::<_, _>::from_iter(headers.map(|header| (header.name().to_lowercase(), header)));
    for spelt in files.iter().flat_map(|file| includes(file, '"')).filter_map(|path| path.rsplit('/').next())
    {
        if let Some(header) = headers.get(&spelt.to_lowercase()).filter(|header| header.name() != spelt) {
            // Where that name is taken, nothing is wrong.
            let _ = symlink(&*header.name(), folder.join(header.folder()).join(spelt));
        }
    }
    Ok(())
}

/// Sees to it that nothing which an earlier build made is taken for up to date: it may be another machine's, or
/// older than the source. What was compiled from the source goes, and any other program is made to look old.
pub(super) fn remove_stale(folder: &Path, files: &mut Vec<ProjectFile>) -> io::Result<()> {
    take_stale(folder, files).iter().try_for_each(|file| fs::remove_file(folder.join(&file.path)))?;
    let now = SystemTime::now();
    for file in files {
        let is_made = file.file_type == FileType::Object
            || file.file_type.is_program() && file.path.extension().is_none_or(|e| e == "jar");
        let hours = 1 + u64::from(is_made) + u64::from(file.name() == PLAYER);
        File::open(folder.join(&file.path))?.set_modified(now - Duration::from_hours(hours))?;
    }
    Ok(())
}

/// Takes out of `files` those that were compiled from the others.
pub(super) fn take_stale(folder: &Path, files: &mut Vec<ProjectFile>) -> Vec<ProjectFile> {
    let sources =
        files.iter().filter(|file| file.file_type.is_compiled_source() || file.file_type == FileType::Header);
    let stems = HashSet::<String>::from_iter(sources.map(|file| file.stem().into_owned()));
    let python = files.iter().filter(|file| file.file_type == FileType::Source(Language::Python));
    let scripts = HashSet::<String>::from_iter(python.map(|file| file.stem().into_owned()));
    let compiled_java = Java::of(folder, files).stale();
    // Age means nothing to a rule with no prerequisites.
    let has_bare_rule = files.iter().any(|file| file.prerequisites(PLAYER) == Some(""))
        && !files
            .iter()
            .any(|file| file.prerequisites(".PHONY").is_some_and(|targets| targets.contains(PLAYER)));
    let is_stale = |file: &mut ProjectFile| match file.file_type {
        _ if has_bare_rule && file.name() == PLAYER => true,
        FileType::Binary | FileType::ForeignBinary => !stems.is_empty() || scripts.contains(&*file.stem()),
        _ if compiled_java.contains(&file.path) => true,
        // An object without source may be the course's.
        FileType::Object => stems.contains(file.stem().split('$').next().unwrap_or_default()),
        _ => file.name() == "CMakeCache.txt",
    };
    files.extract_if(.., is_stale).collect()
}
