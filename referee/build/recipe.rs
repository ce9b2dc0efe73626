//! What `--build auto` makes of a submission's files: a build, and the command that runs the result.

use std::{collections::HashSet, path::Path};

use crate::entry::{
    PLAYER,
    entry_point::{NoProgram, best, is_side_work, likelihood, listed},
    survey::{FileType, Language, ProjectFile},
};

pub(super) const CARGO_TARGET: &str = "target";
const JAVA_CLASSES: &str = "classes";

pub(crate) struct Recipe {
    /// Empty if there is nothing to build.
    pub build: Vec<String>,
    /// None if it is whatever the build makes.
    pub command: Option<Vec<String>>,
}

pub(super) fn detect(files: &[ProjectFile]) -> Result<Recipe, NoProgram> {
    let build_files = files.iter().filter(|file| file.file_type.is_build_file() && !is_side_work(file));
    match build_files.min_by_key(|file| (file.depth(), file.file_type != FileType::Makefile)) {
        Some(file) if file.file_type == FileType::Makefile => return Ok(make(file)),
        Some(file) => {
            let build = words(&[
                "cargo",
                "install",
                "--no-track",
                "--root",
                ".",
                "--target-dir",
                CARGO_TARGET,
                "--path",
                &argument(file.folder()),
            ]);
            return Ok(Recipe { build, command: None });
        }
        None => {}
    }
    let ready = |program| Recipe { build: Vec::new(), command: Some(run(program)) };
    let player = files.iter().find(|file| file.path == Path::new(PLAYER) && file.file_type.is_program());
    match (best(files.iter().filter(|file| file.is_entry_point())), player) {
        (Ok(Some(main)), _) if main.file_type.is_compiled_source() => Ok(compile(main, files)),
        (_, Some(player)) if is_launcher(player, files) => Ok(ready(player)),
        (Ok(Some(main)), _) if player.is_none() || likelihood(main) > 0 => Ok(ready(main)),
        (Err(ambiguous), _) => Err(ambiguous),
        _ => best(files.iter().filter(|file| file.file_type.is_program()))?.map(ready).ok_or_else(|| {
            match files.iter().find(|file| file.file_type == FileType::ForeignBinary) {
                Some(foreign) => NoProgram::Foreign(listed([foreign])),
                None if files.is_empty() => NoProgram::Empty,
                None => NoProgram::NoCode(listed(files)),
            }
        }),
    }
}

/// The command for what a build left in `files`. None if it made nothing that runs.
pub(super) fn built_program(
    before: &[ProjectFile],
    files: &[ProjectFile],
) -> Result<Option<Vec<String>>, NoProgram> {
    let old: HashSet<&Path> = before.iter().map(|file| file.path.as_path()).collect();
    let is_new = |file: &ProjectFile| !old.contains(file.path.as_path());
    let programs = || files.iter().filter(|file| file.file_type.is_program());
    let player = programs().find(|file| file.name() == PLAYER && !is_side_work(file));
    if let Some(player) = player.filter(|&player| is_new(player) || is_launcher(player, files)) {
        return Ok(Some(run(player)));
    }
    if let Some(program) = best(programs().filter(|file| is_new(file)))?.or(player) {
        return Ok(Some(run(program)));
    }
    Ok(match best(files.iter().filter(|file| file.is_entry_point()))? {
        Some(main) if main.file_type == FileType::Source(Language::Java) => {
            let compiled = format!("{}.class", java_class(main).replace('.', "/"));
            let class = files.iter().find(|file| file.path.ends_with(&compiled));
            let class_path = class.and_then(|class| class.path.ancestors().nth(compiled.split('/').count()));
            class_path.map(|folder| words(&["java", "-cp", &argument(folder), &java_class(main)]))
        }
        main => main.filter(|main| !main.file_type.is_compiled_source()).map(run),
    })
}

/// Whether a script is the author's own work, and not a shell's stand-in for something that is not here.
fn is_launcher(script: &ProjectFile, files: &[ProjectFile]) -> bool {
    let is_shell = script
        .text
        .lines()
        .next()
        .is_some_and(|line| line.split_whitespace().any(|word| word.ends_with("sh")));
    let names_a_file = || files.iter().any(|file| file.path != script.path && script.mentions(&file.name()));
    script.file_type == FileType::Script && (!is_shell || names_a_file())
}

fn make(makefile: &ProjectFile) -> Recipe {
    let mut build = words(&["make"]);
    if makefile.depth() > 1 {
        build.extend(["-C".to_owned(), argument(makefile.folder())]);
    }
    if !["Makefile", "makefile", "GNUmakefile"].contains(&&*makefile.name()) {
        build.extend(words(&["-f", &makefile.name()]));
    }
    // The first target may be `clean` or `run`.
    let makes_player = makefile.prerequisites(PLAYER).is_some();
    build.extend(makes_player.then(|| PLAYER.to_owned()));
    Recipe { build, command: makes_player.then(|| vec![argument(&makefile.folder().join(PLAYER))]) }
}

fn compile(main: &ProjectFile, files: &[ProjectFile]) -> Recipe {
    let sources = || [main].into_iter().chain(modules(main, files)).map(|file| argument(&file.path));
    let (mut build, mut command) = (Vec::new(), vec![format!("./{PLAYER}")]);
    match main.file_type {
        FileType::Source(Language::Java) => {
            build.extend(
                words(&["javac", "-encoding", "UTF-8", "-d", JAVA_CLASSES]).into_iter().chain(sources()),
            );
            command = words(&["java", "-cp", JAVA_CLASSES, &java_class(main)]);
        }
        FileType::Source(Language::Rust) => {
            let options = ["rustc", "-O", "--edition", "2021", "--crate-name", PLAYER, "-o", PLAYER];
            build.extend(words(&options).into_iter().chain([argument(&main.path)]));
        }
        language => {
            build.extend(words(&[
                if language == FileType::Source(Language::C) { "cc" } else { "c++" },
                "-O2",
                "-o",
                PLAYER,
            ]));
            let headers =
                files.iter().filter(|file| file.file_type == FileType::Header && !is_side_work(file));
            let mut seen = HashSet::from([main.folder()]);
            let folders = headers.map(ProjectFile::folder).filter(|folder| seen.insert(folder));
            build.extend(folders.map(|folder| format!("-I{}", argument(folder))));
            build.extend(sources().chain(words(&["-lm", "-pthread"])));
        }
    }
    Recipe { build, command: Some(command) }
}

/// The other source files to compile with `main`. Of two with one name, the nearer is taken.
fn modules<'a>(main: &'a ProjectFile, files: &'a [ProjectFile]) -> Vec<&'a ProjectFile> {
    let is_java = main.file_type == FileType::Source(Language::Java);
    let includes = files
        .iter()
        .flat_map(|file| file.text.lines())
        .filter_map(|line| line.trim().strip_prefix("#include"));
    let included: HashSet<&str> =
        includes.filter_map(|rest| rest.split('"').nth(1)?.rsplit('/').next()).collect();
    let is_module = |file: &&ProjectFile| {
        let is_c_in_cpp =
            [file.file_type, main.file_type] == [Language::C, Language::Cpp].map(FileType::Source);
        // Java allows a main in every class. In C, a module's own main is for a test, under an #ifdef.
        let is_used = if is_java {
            main.mentions(&file.stem())
        } else {
            included.contains(&*format!("{}.h", file.stem()))
        };
        (file.file_type == main.file_type || is_c_in_cpp)
            && (is_used || !is_side_work(file) && (is_java || !file.is_entry_point()))
            && !included.contains(&*file.name())
    };
    let mut modules = Vec::from_iter(files.iter().filter(is_module));
    modules.sort_by_key(|file| !file.path.starts_with(main.folder()));
    let mut names = HashSet::from([main.name()]);
    modules.retain(|file| names.insert(file.name()));
    modules
}

/// The command for a file that needs no more building.
fn run(file: &ProjectFile) -> Vec<String> {
    let interpreter: &[&str] = match file.file_type {
        FileType::Source(Language::Python) => &["python3"],
        FileType::Jar => &["java", "-jar"],
        _ => &[],
    };
    [words(interpreter), vec![argument(&file.path)]].concat()
}

fn java_class(source: &ProjectFile) -> String {
    let package = source.text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    package.map_or(source.stem().into_owned(), |(package, _)| format!("{}.{}", package.trim(), source.stem()))
}

/// A path that no program takes for an option.
fn argument(path: &Path) -> String {
    if path.as_os_str().is_empty() { ".".to_owned() } else { format!("./{}", path.display()) }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}
