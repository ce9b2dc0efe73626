//! Source files that lie side by side: which of them belong together.

use std::{
    collections::HashSet,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    Build, Entry, PLAYER,
    gather::Pieces,
    survey::{FileType, Language, ProjectFile},
};
use crate::{player::Status, support::text};

/// Stems that name a project's program rather than an author.
const PROGRAM_NAMES: [&str; 5] = [PLAYER, "main", "__main__", "kalah", "mancala"];

/// One file with the modules beside it that it imports. It gets none whose stem `is_others`, and is held instead.
pub(super) fn entry(path: &Path, build: Build, is_others: impl Fn(&OsStr) -> bool) -> Result<Entry> {
    let (mut files, mut missing) = (vec![path.to_owned()], None);
    let mut seen = HashSet::from([path.to_owned()]);
    let mut unread = files.clone();
    if let FileType::Source(language) = FileType::of(path) {
        while let Some(user) = unread.pop() {
            for module in modules_of(&user, language).into_iter().filter(|module| seen.insert(module.clone()))
            {
                if module.file_prefix() != path.file_prefix() && module.file_prefix().is_some_and(&is_others)
                {
                    missing.get_or_insert(module);
                } else {
                    files.push(module.clone());
                    unread.push(module);
                }
            }
        }
    }
    let mut entry = Pieces::of_files(files).gather(path, build)?;
    if let Some(module) = missing {
        let name = text::escape_path(module.file_name().unwrap_or_default().as_ref());
        entry.player.status = Status::held(
            format!("needs {name}, which lies beside it but may be someone else's"),
            "Put its own files in a folder of their own. Move files that all may use to a folder, and name that \
             with --overlay.",
        );
    }
    Ok(entry)
}

/// The files beside `path` that it imports. They are looked up by name, so a big folder costs no more than a small.
fn modules_of(path: &Path, language: Language) -> Vec<PathBuf> {
    let extensions: &[&str] = match language {
        Language::C | Language::Cpp => &["h", "hpp", "hh", "hxx", "c", "cpp", "cc", "cxx"],
        Language::Java => &["java"],
        Language::Rust => &["rs"],
        Language::Python => &["py"],
    };
    let is_module = |beside: &PathBuf| {
        // In C and Rust, a second main is another program.
        let may_have_main = matches!(language, Language::Java | Language::Python);
        beside.symlink_metadata().is_ok_and(|found| found.is_file())
            && (may_have_main || !ProjectFile::read(beside).is_entry_point())
    };
    let named = |name: &str| {
        Vec::from_iter(extensions.iter().map(|extension| path.with_file_name(format!("{name}.{extension}"))))
    };
    let mut modules =
        Vec::from_iter(imports(&ProjectFile::read(path)).into_iter().flat_map(named).filter(is_module));
    modules.sort();
    modules
}

/// The stems of the files beside it that it may import.
fn imports(file: &ProjectFile) -> HashSet<&str> {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '_');
    let statements = file.text.split(['\n', ';']).map(str::trim_start);
    match file.file_type {
        FileType::Source(Language::Java) => words(&file.text).filter(|word| file.stem() != *word).collect(),
        FileType::Source(Language::Python | Language::Rust) => statements
            .filter_map(|line| match line.trim_start_matches("pub ").split_once(' ')? {
                ("from", rest) => rest.split_whitespace().next(),
                ("import" | "mod", rest) => rest.split('#').next(),
                _ => None,
            })
            .flat_map(words)
            .collect(),
        _ => statements
            .filter_map(|line| {
                line.strip_prefix('#')?.trim_start().strip_prefix("include")?.split('"').nth(1)
            })
            .filter_map(|name| name.trim_start_matches("./").rsplit_once('.'))
            .map(|(stem, _)| stem)
            .filter(|stem| !stem.contains('/'))
            .collect(),
    }
}

/// Whether the files of a folder without projects in it are one program's, and not those of several authors. In doubt
/// they are several, since then each is still seen.
pub(super) fn is_one_program(files: &[ProjectFile]) -> bool {
    let is_source = |file: &&ProjectFile| matches!(file.file_type, FileType::Source(_));
    let sources = Vec::from_iter(files.iter().filter(is_source));
    let importers = sources.iter().filter(|file| file.file_type == FileType::Source(Language::Python));
    let imported: HashSet<&str> = importers.flat_map(|file| imports(file)).collect();
    let (mains, modules): (Vec<&ProjectFile>, Vec<_>) = sources.iter().partition(|file| {
        file.is_entry_point() && !imported.contains(&*file.stem())
            || has_program_name(file) && file.depth() == 1
    });
    let stems: HashSet<_> = mains.iter().map(|main| main.stem()).collect();
    // What was compiled from the source, or starts it, is no rival of it.
    let serves_a_main = |file: &ProjectFile| {
        !mains.is_empty() && [PLAYER, "a"].contains(&&*file.stem())
            || stems.contains(&file.stem())
            || mains.first().is_some_and(|main| file.mentions(&main.stem()))
    };
    let programs = files.iter().filter(|file| file.file_type.is_program() && !serves_a_main(file));
    let rivals = Vec::from_iter(mains.iter().copied().chain(programs).filter(|file| file.depth() == 1));
    let has_helpers =
        !modules.is_empty() || rivals.iter().filter(|file| file.file_type != FileType::Script).count() == 1;
    match rivals[..] {
        [] => files.iter().any(ProjectFile::could_be_run),
        [_] => true,
        // Beside a project's own program, the others are its tests and tools.
        _ => has_helpers && rivals.iter().any(|file| has_program_name(file)),
    }
}

fn has_program_name(file: &ProjectFile) -> bool {
    PROGRAM_NAMES.contains(&&*file.stem().to_lowercase())
}
