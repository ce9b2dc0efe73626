//! Tells one player's folder from a folder of players, and finds a project among the folders around it.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    Build, PLAYER,
    litter::{is_litter, is_tool_folder},
    loose, sites,
    survey::{FileType, ProjectFile, survey},
};
use crate::{
    player::tree,
    support::{text, usage::Usage},
};

/// Folders that are a part of a project, and not a project.
const PARTS: [&str; 14] = [
    "src", "source", "lib", "include", "bin", "build", "obj", "target", "test", "tests", "doc", "docs",
    "data", "scripts",
];

/// What a folder holds, without a desktop's litter, Git's history and the referee's own output.
pub(super) struct Contents {
    pub folder: PathBuf,
    /// By name.
    pub paths: Vec<PathBuf>,
    /// What cannot be a player, with the reason.
    pub passed_over: Vec<(PathBuf, &'static str)>,
}

impl Contents {
    pub(super) fn of(folder: &Path) -> Result<Contents> {
        let listing = fs::read_dir(folder).and_then(|all| all.map(|found| Ok(found?.path())).collect());
        let mut paths: Vec<PathBuf> =
            listing.with_context(|| Usage::new(format!("cannot read {}", text::escape_path(folder))))?;
        // A student's folder may look like these, but has code in it.
        let is_output = |path: &Path| {
            (path.ends_with("__MACOSX") || tree::is_left_out(path))
                && !survey(path)
                    .iter()
                    .any(|file| file.file_type.is_code() || file.file_type == FileType::Archive)
        };
        let is_nobodys =
            |path: &Path| path.ends_with(".git") || is_litter(path) || path.is_dir() && is_output(path);
        paths.retain(|path| is_students(path) && !is_litter(path) || !is_nobodys(path));
        paths.sort();
        let mut contents = Contents { folder: folder.to_owned(), paths, passed_over: Vec::new() };
        contents.pass_over(|path| match path.file_name()?.as_encoded_bytes() {
            _ if is_students(path) => None,
            [b'.', ..] => Some("is hidden"),
            _ if path.is_dir() && (is_tool_folder(path, Path::exists) || is_virtualenv(path)) => {
                Some("was made by a tool")
            }
            _ => None,
        });
        Ok(contents)
    }

    /// Goes down while a folder holds only another, unless that is a student's.
    pub(super) fn past_wrappers(folder: &Path) -> Result<Contents> {
        let mut outer = Contents::of(folder)?;
        if let [only] = &outer.paths[..]
            && only.is_dir()
            && !only.is_symlink()
            && !is_students(only)
            && let Ok(mut inner) = Contents::past_wrappers(only)
        {
            inner.passed_over.append(&mut outer.passed_over);
            return Ok(inner);
        }
        Ok(outer)
    }

    /// Passes over the paths for which there is a `reason`.
    pub(super) fn pass_over(&mut self, reason: impl Fn(&Path) -> Option<&'static str>) {
        self.paths
            .retain(|path| reason(path).map(|why| self.passed_over.push((path.clone(), why))).is_none());
    }
}

fn is_students(path: &Path) -> bool {
    path.file_name().is_some_and(|name| sites::owner(&name.to_string_lossy()).is_some())
}

/// One that was not made in a project's own folder.
fn is_virtualenv(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").exists() && !holds_a_project(folder)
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
pub(super) fn is_one_player(contents: &Contents, build: Option<&Build>, is_alone: bool) -> bool {
    let Contents { folder, paths: contents, .. } = contents;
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
        Some(Build::Auto) => projects == 0 && loose::is_one_program(&survey(folder)),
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

/// Goes down past the folders that only wrap a project.
pub(super) fn project_root(folder: &Path) -> PathBuf {
    let files = survey(folder);
    let code = Vec::from_iter(files.iter().filter(|file| file.file_type.is_code()));
    let Some(shallowest) = code.first() else { return folder.to_owned() };
    let holds_all = |root: &&Path| code.iter().all(|file| file.path.starts_with(root));
    // A run stores the path as text.
    let is_text = |root: &&Path| root.to_str().is_some();
    let is_root = |root: &&Path| {
        !is_part_of_a_project(&folder.join(root))
            || code.iter().any(|file| file.file_type.is_build_file() && file.folder() == *root)
    };
    let root = shallowest.folder().ancestors().filter(is_text).filter(holds_all).find(is_root);
    folder.iter().chain(root.unwrap_or(Path::new(""))).collect()
}
