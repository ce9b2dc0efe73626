//! Builds that an entry brings with it: make, CMake and Cargo, and the programs that any build has made.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    folder::BuildFolder,
    native::{is_c_or_cpp, with_headers},
    recipe::{Form, MOST_TRIED, Recipe, argument, distance, from_either_folder, words},
};
use crate::{
    entry::{
        PLAYER,
        survey::{FileType, Language, ProjectFile},
    },
    player::{Status, fingerprint::digest},
};

/// Targets that make nothing, and so whose failure does not show that the build failed.
const CHORES: [&str; 6] = ["clean", "run", "play", "test", "tests", "check"];
/// It keeps only the programs, since each game would copy the rest.
const CARGO: &str = "cargo build --release --workspace --manifest-path \"$0\" --target-dir .kalah-target && \
                     mkdir -p \"$1\" && find .kalah-target/release -maxdepth 1 -type f -perm -u+x -exec cp {} \"$1\" ';' \
                     && rm -r .kalah-target";

/// The build files that lie under no other, one for each folder.
pub(super) fn build_files(files: &[ProjectFile]) -> Vec<&ProjectFile> {
    let is_written = |file: &&ProjectFile| !file.text.starts_with("# CMAKE generated file");
    let mut all =
        Vec::from_iter(files.iter().filter(|file| file.file_type.is_build_file()).filter(is_written));
    all.sort_by_key(|file| (file.depth(), file.file_type != FileType::Makefile));
    let mut outermost: Vec<&ProjectFile> = Vec::new();
    for file in all {
        if outermost.len() < MOST_TRIED
            && !outermost.iter().any(|outer| file.path.starts_with(outer.folder()))
        {
            outermost.push(file);
        }
    }
    outermost
}

pub(super) fn build(folder: &mut BuildFolder, file: &ProjectFile) -> Result<Status> {
    let beside = |name: &str| argument(&file.folder().join(name));
    match file.file_type {
        FileType::Makefile => {
            let (command, status) = (make(file), folder.run(&make(file))?);
            let failed_in = |chore: &&str| folder.output.contains(&format!(": {chore}] Error"));
            match status {
                Status::Failed { .. } if CHORES.iter().any(failed_in) => {
                    folder.run(&[command, words(&["--ignore-errors"])].concat())
                }
                status => Ok(status),
            }
        }
        FileType::CMakeLists => {
            let (source, binary) = (argument(file.folder()), beside("build-release"));
            match folder.run(&words(&[
                "cmake",
                "-S",
                &source,
                "-B",
                &binary,
                "-DCMAKE_BUILD_TYPE=Release",
            ]))? {
                Status::Ready => folder.run(&words(&["cmake", "--build", &binary])),
                status => Ok(status),
            }
        }
        _ => folder.run(&words(&["/bin/sh", "-c", CARGO, &argument(&file.path), &beside("bin")])),
    }
}

fn make(makefile: &ProjectFile) -> Vec<String> {
    let mut command = words(&["make"]);
    if makefile.depth() > 1 {
        command.extend(["-C".to_owned(), argument(makefile.folder())]);
    }
    if !["Makefile", "makefile", "GNUmakefile"].contains(&&*makefile.name()) {
        command.extend(words(&["-f", &makefile.name()]));
    }
    // The first target may be `clean` or `run`.
    command.extend(
        [PLAYER, "all"].into_iter().find(|it| makefile.prerequisites(it).is_some()).map(str::to_owned),
    );
    command
}

/// The programs and scripts among the files that a build has `made`. Of equal ones, one is kept.
pub(super) fn programs(folder: &Path, made: &[PathBuf], files: &[ProjectFile]) -> Vec<Recipe> {
    // The tools' own trial programs and intermediate files, and shared libraries.
    let is_litter = |path: &&PathBuf| {
        path.iter().any(|part| ["CMakeFiles", "deps", "_deps"].iter().any(|name| part == *name))
            || path.to_string_lossy().contains(".so.")
    };
    let typed =
        made.iter().filter(|path| !is_litter(path)).map(|path| (path, FileType::of(&folder.join(path))));
    let mut programs = Vec::from_iter(typed.filter(|(path, kind)| {
        matches!(kind, FileType::Binary | FileType::Script) || path.ends_with(PLAYER)
    }));
    programs.sort_by_key(|(path, _)| !path.ends_with(PLAYER));
    let (mut recipes, mut seen) = (Vec::new(), HashSet::new());
    for (path, kind) in programs.into_iter().take(4 * MOST_TRIED) {
        let bytes = fs::read(folder.join(path)).unwrap_or_default();
        if seen.insert(digest([&bytes])) {
            let recipe = |form| Recipe::new(path, form, from_either_folder(&[], path));
            recipes.push(match kind {
                FileType::Binary => recipe(Form::Native).made_of(sources_of(path, &bytes, files)),
                _ => Recipe {
                    script: String::from_utf8_lossy(&bytes).into_owned(),
                    ..recipe(Form::Interpreted)
                },
            });
        }
    }
    recipes
}

/// A program's table of symbols names each file of C or C++ that it was linked from, unless it was stripped.
fn sources_of<'a>(path: &Path, program: &[u8], files: &'a [ProjectFile]) -> Vec<&'a ProjectFile> {
    let names = program.split(|&byte| byte == 0).filter(|name| name.len() < 256 && name.contains(&b'.'));
    let names = HashSet::<&[u8]>::from_iter(names);
    let mut linked =
        Vec::from_iter(files.iter().filter(|it| is_c_or_cpp(it) && names.contains(it.name().as_bytes())));
    let all = linked.clone();
    linked.retain(|file| {
        let is_nearer = |other: &ProjectFile| distance(path, &other.path).0 < distance(path, &file.path).0;
        !all.iter().any(|other| other.name() == file.name() && is_nearer(other))
    });
    if linked.is_empty() {
        linked.extend(
            files.iter().filter(|it| is_c_or_cpp(it) || it.file_type == FileType::Source(Language::Rust)),
        );
    }
    with_headers(linked, files)
}
