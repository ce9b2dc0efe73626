//! Tells one player's folder from a folder of players, and finds a project among the folders around it.

use std::{
    ffi::OsStr,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    Build, PLAYER, entry_point, sites,
    survey::{FileType, ProjectFile, is_litter, survey},
};
use crate::{
    player::tree::is_left_out,
    support::{text, usage::Usage},
};

/// Folders that are a part of a project, and not a project.
const PARTS: [&str; 14] = [
    "src", "source", "lib", "include", "bin", "build", "obj", "target", "test", "tests", "doc", "docs",
    "data", "scripts",
];

/// By name, without hidden files and the referee's own folders.
pub(super) fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listing.with_context(|| Usage::new(format!("cannot read {}", text::escape_path(folder))))?;
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".") || is_litter(name);
    paths.retain(|path| !path.file_name().is_some_and(is_hidden) && !is_left_out(path));
    paths.sort();
    Ok(paths)
}

/// Whether the system could run it. On a disk of Windows, source and archives have the execute bit too.
pub(super) fn is_executable(path: &Path) -> bool {
    let is_data = || {
        matches!(FileType::of(path), FileType::Source(_) | FileType::Archive)
            && !FileType::by_first_bytes(path).is_program()
    };
    path.metadata().is_ok_and(|facts| facts.is_file() && facts.permissions().mode() & 0o111 != 0)
        && !is_data()
}

/// Among other players, less is needed for that than when the folder `is_alone`.
pub(super) fn is_one_player(
    folder: &Path,
    contents: &[PathBuf],
    build: Option<&Build>,
    is_alone: bool,
) -> bool {
    let has = |wanted: fn(FileType) -> bool| {
        contents.iter().any(|path| path.is_file() && wanted(FileType::of(path)))
    };
    let (has_build_file, player) = (has(FileType::is_build_file), folder.join(PLAYER));
    let is_project = |path: &&PathBuf| match path.is_dir() {
        true => !is_part_of_a_project(path) && holds_a_project(path),
        false => !has_build_file && FileType::of(path) == FileType::Archive,
    };
    let projects = contents.iter().filter(is_project).take(2).count();
    let mut programs = contents.iter().filter(|path| is_executable(path) || path.join(PLAYER).exists());
    let is_flat = projects == 0 && !contents.iter().any(|path| path.is_dir());
    match build {
        _ if projects > 1 => false,
        Some(_) if has_build_file => true,
        // With nothing of its own to build, a `player` beside a project is the instructor's.
        Some(_) if projects > 0 && player.is_file() && !has(|file| matches!(file, FileType::Source(_))) => {
            false
        }
        Some(Build::Auto) => projects == 0 && entry_point::is_one_program(&survey(folder)),
        _ if player.is_file() && !is_alone => true,
        Some(_) if is_flat && !player.is_file() => !is_alone || programs.next().is_none(),
        _ => player.is_file() && programs.eq([&player]),
    }
}

fn is_part_of_a_project(folder: &Path) -> bool {
    PARTS.iter().any(|part| folder.ends_with(part)) || folder.join("__init__.py").exists()
}

fn holds_a_project(folder: &Path) -> bool {
    let is_sign = |file: &ProjectFile| {
        file.file_type.is_build_file() || file.file_type == FileType::Archive || file.is_entry_point()
    };
    folder.join(PLAYER).is_file() || survey(folder).iter().any(is_sign)
}

/// Goes down while a folder holds only another, unless that is a student's.
pub(super) fn past_wrappers(folder: &Path) -> Result<PathBuf> {
    let is_students =
        |path: &Path| path.file_name().and_then(|name| sites::owner(&name.to_string_lossy())).is_some();
    Ok(match &contents(folder)?[..] {
        [only] if only.is_dir() && !only.is_symlink() && !is_students(only) => {
            past_wrappers(only).unwrap_or(folder.to_owned())
        }
        _ => folder.to_owned(),
    })
}

/// Goes down past the folders that only wrap a project.
pub(super) fn project_root(folder: &Path) -> PathBuf {
    let files = survey(folder);
    let code = Vec::from_iter(files.iter().filter(|file| file.file_type.is_code()));
    let Some(shallowest) = code.first() else { return folder.to_owned() };
    let holds_all = |root: &&Path| code.iter().all(|file| file.path.starts_with(root));
    let is_root = |root: &&Path| {
        !is_part_of_a_project(&folder.join(root))
            || code.iter().any(|file| file.file_type.is_build_file() && file.folder() == *root)
    };
    let root = shallowest.folder().ancestors().filter(holds_all).find(is_root);
    folder.iter().chain(root.unwrap_or(Path::new(""))).collect()
}
