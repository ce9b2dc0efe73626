//! Everything in an entry that could be its player, built.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    diagnosis::SET_MARK,
    folder::{BuildFolder, guessed},
    java::Java,
    native::Compiler,
    project,
    python::Python,
    recipe::{Form, MOST_TRIED, Recipe, from_either_folder, identifiers, reads_input},
};
use crate::{
    entry::{
        PLAYER,
        survey::{FileType, Language, ProjectFile},
    },
    player::Status,
    support::{encoding, text},
};

/// The extensions of languages that are built only by an entry's own build file.
const OTHER_LANGUAGES: &str = "adb clj cs dart erl ex f90 fs go hs ipynb jl js kt lisp lua ml nim pas php pl r rb rkt scala scm swift ts zig";
/// What build tools leave in a project to start themselves.
const WRAPPERS: [&str; 4] = ["configure", "gradlew", "gradle-wrapper", "mvnw"];

pub(super) struct Candidates<'a> {
    files: &'a [ProjectFile],
    java: Java<'a>,
    /// Those that need no build, or that we cannot build.
    unbuilt: Vec<Recipe>,
}

impl<'a> Candidates<'a> {
    /// `files` are those in `folder`, in which nothing has run yet.
    pub(super) fn of(folder: &Path, files: &'a [ProjectFile], python: &Python) -> Candidates<'a> {
        let (java, mut unbuilt) = (Java::of(folder, files), python.recipes());
        unbuilt.extend(java.prebuilt());
        for file in files {
            let recipe = |form| Recipe::new(&file.path, form, from_either_folder(&[], &file.path));
            match file.file_type {
                FileType::Binary if !file.name().contains(".so.") => unbuilt.push(recipe(Form::Prebuilt)),
                FileType::Script => {
                    unbuilt.push(Recipe { script: file.text.clone(), ..recipe(Form::Interpreted) })
                }
                _ => {}
            }
        }
        unbuilt.retain(|recipe| !WRAPPERS.contains(&&*recipe.name));
        unbuilt.extend(files.iter().filter_map(|file| out_of_reach(folder, file)).take(8 * MOST_TRIED));
        Candidates { files, java, unbuilt }
    }

    /// Where each candidate starts, as far as can be told without a build.
    pub(super) fn expected(&self) -> Vec<Recipe> {
        let projects = project::build_files(self.files);
        let is_loose = |file: &&ProjectFile| projects.iter().all(|it| !file.path.starts_with(it.folder()));
        let mains =
            self.files.iter().filter(|file| file.file_type.is_compiled_source() && file.is_entry_point());
        let starts = projects.iter().copied().chain(mains.filter(is_loose));
        starts
            .map(|file| Recipe::new(&file.path, Form::Native, Vec::new()))
            .chain(self.unbuilt.clone())
            .collect()
    }

    /// After the build that the user named.
    pub(super) fn after(self, folder: &mut BuildFolder, command: &[String]) -> Result<Vec<Recipe>> {
        let before = folder.snapshot();
        let status = folder.run(command)?;
        if !status.is_ready() {
            return Ok(vec![Recipe { status, form: Form::Native, ..Recipe::default() }]);
        }
        let made = self.made(folder, &folder.made_since(&before));
        let is_kept = |recipe: &Recipe| {
            recipe.status.is_ready() && (recipe.script.is_empty() || recipe.path == Path::new(PLAYER))
        };
        let recipes = self.unbuilt.into_iter().filter(is_kept);
        Ok(merge(made, recipes.collect(), true))
    }

    /// The entry's own builds come first. The source that they leave is compiled for it.
    pub(super) fn build(mut self, folder: &mut BuildFolder, wants_player: bool) -> Result<Vec<Recipe>> {
        let (expected, projects) = (self.expected(), project::build_files(self.files));
        let mut sources =
            Vec::from_iter(self.files.iter().filter(|file| file.file_type.is_compiled_source()));
        let has_python = self.files.iter().any(|file| file.file_type == FileType::Source(Language::Python));
        let (mut built, mut is_guess) = (Vec::new(), false);
        for file in &projects {
            let before = folder.snapshot();
            let status = project::build(folder, file)?;
            let own = Vec::from_iter(sources.extract_if(.., |source| source.path.starts_with(file.folder())));
            if status.is_ready() {
                let made = self.made(folder, &folder.made_since(&before));
                if made.is_empty() {
                    is_guess |= !own.is_empty();
                    sources.extend(own);
                } else if own.is_empty()
                    && sources.iter().any(|it| made.iter().any(|recipe| recipe.parts.contains(&it.path)))
                {
                    // As a Makefile in `build/` does, it has built the source beside its folder.
                    sources.clear();
                }
                built.extend(made);
                continue;
            }
            // Python needs no build, and its Makefile may only run, pack or test it.
            let is_fatal = file.depth() == 1 && !(own.is_empty() && has_python);
            let failed = Recipe { status, ..Recipe::new(&file.path, Form::Native, Vec::new()) };
            if is_fatal {
                return Ok(vec![failed]);
            }
            built.push(failed.made_of(own.into_iter().chain([*file])));
        }
        let is_own_build = projects.first().is_some_and(|file| file.depth() == 1);
        if !(is_own_build && built.iter().any(is_made_player)) {
            let makes_player = wants_player || expected.len() == 1;
            let mut compiled = Compiler::new(self.files, makes_player).build(folder, &sources)?;
            compiled.extend(self.java.build(folder, &sources)?);
            for recipe in compiled.iter_mut().filter(|_| is_guess) {
                recipe.status = guessed(std::mem::take(&mut recipe.status));
            }
            built.extend(compiled);
        }
        // A file in another language may be what the entry's own build has just compiled.
        self.unbuilt.retain(|recipe| recipe.status.is_ready() || !is_own_build || built.is_empty());
        Ok(merge(built, self.unbuilt, is_own_build))
    }

    fn made(&self, folder: &BuildFolder, made: &[PathBuf]) -> Vec<Recipe> {
        [project::programs(&folder.path, made, self.files), self.java.made(&folder.path, made)].concat()
    }
}

fn is_made_player(recipe: &Recipe) -> bool {
    recipe.path.ends_with(PLAYER)
}

/// A `player` that the entry's own build has made is the only candidate.
fn merge(mut recipes: Vec<Recipe>, mut others: Vec<Recipe>, is_own_build: bool) -> Vec<Recipe> {
    let player = recipes.iter().position(is_made_player).filter(|_| is_own_build);
    let made = recipes.len();
    others.retain(|other| recipes.iter().all(|recipe| recipe.path != other.path));
    recipes.extend(others);
    for at in 0..recipes.len().min(16 * MOST_TRIED) {
        link_script(&mut recipes, at, at < made);
    }
    if let Some(player) = player {
        return vec![recipes.swap_remove(player)];
    }
    // A file that we cannot run counts only if it may be the player, or if nothing else can be.
    let has_reader = recipes.iter().any(|recipe| recipe.reads_input);
    let mut at = 0..;
    recipes.retain(|it| at.next() < Some(made) || it.status.is_ready() || it.reads_input || !has_reader);
    recipes
}

/// A script is made of the candidates that it names, too. If it reads no input itself, it only launches them.
fn link_script(recipes: &mut [Recipe], at: usize, is_made: bool) {
    let script = &recipes[at].script;
    if script.is_empty() {
        return;
    }
    let is_named = |other: &&Recipe| {
        other.path != recipes[at].path && identifiers(script).any(|word| word == other.name)
    };
    let parts = Vec::from_iter(recipes.iter().filter(is_named).flat_map(|named| named.parts.clone()));
    let reads_input = reads_input(script) || identifiers(script).any(|word| word == "read");
    let recipe = &mut recipes[at];
    recipe.reads_input = reads_input;
    if is_made {
        recipe.parts.clear();
    }
    if !reads_input && !parts.is_empty() {
        recipe.form = Form::Launcher;
    }
    recipe.parts.extend(parts);
}

/// A file that could be or hold the player, but that we cannot run.
fn out_of_reach(folder: &Path, file: &ProjectFile) -> Option<Recipe> {
    let extension = file.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (name, mut reads) = (text::escape_path(&file.path), false);
    let (reason, remedy) = match file.file_type {
        FileType::ForeignBinary => (
            format!("has {name}, which was compiled for another system, and no source"),
            format!("Ask for the source. {SET_MARK}"),
        ),
        FileType::Archive => (
            format!("has {name}, which was not unpacked"),
            format!("Unpack it in its place, and add --update. {SET_MARK}"),
        ),
        FileType::Other if OTHER_LANGUAGES.split(' ').any(|known| known == extension) => {
            reads = fs::read(folder.join(&file.path)).is_ok_and(|code| reads_input(&encoding::decode(&code)));
            (
                format!("has {name}, in a language that the referee does not build"),
                "Give the commands that build and run it.\nbuild = \"COMMAND\"\ncommand = \"COMMAND\""
                    .to_owned(),
            )
        }
        _ => return None,
    };
    let recipe = Recipe::new(&file.path, Form::Interpreted, Vec::new());
    Some(Recipe { status: Status::held(reason, remedy), reads_input: reads, ..recipe })
}
