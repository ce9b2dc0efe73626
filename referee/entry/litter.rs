//! What desktops and tools leave among a person's files. It is no part of a player, and counts against no limit.

use std::{fs::File, io::Read, path::Path};

const DESKTOP_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];
const APPLE_DOUBLE: [u8; 4] = [0, 5, 0x16, 7];
const TOOL_FOLDERS: [&str; 8] =
    [".git", ".gradle", ".mypy_cache", ".vs", "CMakeFiles", "conda-meta", "node_modules", "site-packages"];
const VIRTUALENV_PARTS: [&str; 8] = ["bin", "etc", "include", "lib", "lib64", "Include", "Lib", "Scripts"];
/// The names that [`is_tool_folder`] looks for.
pub(super) const SIGNS: [&str; 5] =
    ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt", "CMakeLists.txt"];

/// By the path of a file alone.
pub(super) fn has_litters_name(file: &Path) -> bool {
    DESKTOP_FILES.iter().any(|name| file.ends_with(name))
        || has_apples_prefix(file) && file.iter().any(|part| part == "__MACOSX")
}

/// Whether a desktop wrote this file. A person's may start with `._` too.
pub(super) fn is_litter(file: &Path) -> bool {
    let mut start = [0; 4];
    let mut read = || File::open(file).and_then(|mut file| file.read_exact(&mut start));
    has_litters_name(file) && file.is_file()
        || has_apples_prefix(file) && file.is_file() && read().is_ok() && start == APPLE_DOUBLE
}

fn has_apples_prefix(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// Whether it is a history, installed packages, or a build's output. A virtualenv or a CMake build may have been
/// made in the project's own folder, which must stay.
pub(super) fn is_tool_folder(folder: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    let has = |name: &str| exists(&folder.join(name));
    let is_named = |names: &[&str]| names.iter().any(|name| folder.ends_with(name));
    is_named(&TOOL_FOLDERS)
        || is_named(&VIRTUALENV_PARTS) && exists(&folder.with_file_name("pyvenv.cfg"))
        || has("conda-meta")
        || has("CACHEDIR.TAG")
        || has("CMakeCache.txt") && !has("CMakeLists.txt")
}
