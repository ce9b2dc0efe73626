//! Java: source in any layout, compiled without Maven or Gradle, and classes and jars.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    bytecode::{Class, Jar},
    folder::{BuildFolder, guessed},
    recipe::{
        Form, MOST_TRIED, Recipe, argument, distance, from_either_folder, identifiers, likeliest, words,
    },
};
use crate::{
    entry::survey::{FileType, Language, ProjectFile},
    player::Status,
};

const CLASSES: &str = "classes";
/// How often a compilation is repeated without the files that had errors.
const MOST_ROUNDS: usize = 5;
const MOST_JARS: usize = 200;

/// The Java that an entry holds.
pub(super) struct Java<'a> {
    /// By the name of their class without its package.
    sources: HashMap<String, Vec<&'a ProjectFile>>,
    jars: Vec<(&'a Path, Jar)>,
    /// Those that came without their source.
    classes: Vec<(&'a Path, Class)>,
    /// The folders that hold resources or such classes.
    roots: BTreeSet<PathBuf>,
}

fn is_source(file: &ProjectFile) -> bool {
    file.file_type == FileType::Source(Language::Java) && file.stem() != "module-info"
}

/// As in `bot/Main`.
fn class_of(source: &ProjectFile) -> PathBuf {
    let package = source.text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    Path::new(&package.map_or("", |(package, _)| package.trim()).replace('.', "/")).join(&*source.stem())
}

impl<'a> Java<'a> {
    /// No build may have run in `folder` yet, since it could put a link in a file's place.
    pub(super) fn of(folder: &Path, files: &'a [ProjectFile]) -> Java<'a> {
        let (sources, jars, classes, roots) = Default::default();
        let mut java = Java { sources, jars, classes, roots };
        for file in files {
            let path = folder.join(&file.path);
            if is_source(file) {
                java.sources.entry(file.stem().into_owned()).or_default().push(file);
                let class = class_of(file);
                let root = file.path.ancestors().nth(class.iter().count());
                java.roots.extend(
                    root.filter(|_| file.path.with_extension("").ends_with(class)).map(Path::to_owned),
                );
            } else if file.file_type == FileType::Jar && java.jars.len() < MOST_JARS {
                java.jars.extend(Jar::read(&path).map(|jar| (&*file.path, jar)));
            } else if let Some(class) = file.name().ends_with(".class").then(|| Class::read(&path)).flatten()
            {
                java.roots.extend(class.root(&file.path));
                java.classes.push((&file.path, class));
            }
            let is_resources =
                |folder: &&Path| folder.ends_with("resources") && !folder.ends_with("test/resources");
            java.roots.extend(file.folder().ancestors().filter(is_resources).map(Path::to_owned));
        }
        java
    }

    /// The classes and jars that were compiled from source that is here.
    pub(super) fn stale(&self) -> HashSet<PathBuf> {
        let classes = self.classes.iter().filter(|(path, class)| self.source_of(class, path).is_some());
        let is_stale = |jar: &Jar| match &jar.main {
            Some(main) => self.has_source(main),
            None => !jar.classes.is_empty() && jar.classes.iter().all(|class| self.has_source(class)),
        };
        let jars = self.jars.iter().filter(|(_, jar)| is_stale(jar)).map(|(path, _)| path.to_path_buf());
        classes.map(|(path, _)| path.to_path_buf()).chain(jars).collect()
    }

    fn sources_of(&self, class: &Path) -> impl Iterator<Item = &'a ProjectFile> {
        let named = class.file_name().and_then(|name| self.sources.get(&*name.to_string_lossy()));
        named.into_iter().flatten().copied().filter(move |source| class_of(source) == class)
    }

    fn has_source(&self, class: &str) -> bool {
        self.sources_of(Path::new(class)).next().is_some()
    }

    fn source_of(&self, class: &Class, near: &Path) -> Option<&'a ProjectFile> {
        let name = Path::new(&class.name);
        let file = class
            .source
            .as_ref()
            .map_or(name.to_owned(), |source| name.with_file_name(source).with_extension(""));
        self.sources_of(&file).min_by_key(|source| distance(near, &source.path))
    }

    fn overlaps(&self, jar: &Jar) -> bool {
        jar.classes.iter().any(|class| self.has_source(class))
    }

    /// A candidate for each `main` that the sources among `files` compile to.
    pub(super) fn build(&self, folder: &mut BuildFolder, files: &[&'a ProjectFile]) -> Result<Vec<Recipe>> {
        let sources = Vec::from_iter(files.iter().copied().filter(|file| is_source(file)));
        let Some(&first) = sources.first() else { return Ok(Vec::new()) };
        let before = folder.snapshot();
        let status = self.compile(folder, &sources, CLASSES, true)?;
        if status.is_ready() {
            return Ok(self.made(&folder.path, &folder.made_since(&before)));
        }
        let mains = likeliest(sources.iter().copied().filter(|source| source.is_entry_point()));
        if sources.len() == 1 || mains.is_empty() {
            // With no main it may still be the player, as the module that a course's jar calls.
            let status = if mains.is_empty() { guessed(status) } else { status };
            let recipe = Recipe::new(&first.path, Form::Native, Vec::new()).made_of(sources);
            return Ok(vec![Recipe {
                status,
                reads_input: recipe.reads_input || mains.is_empty(),
                ..recipe
            }]);
        }
        // Tests that need JUnit, a draft or a second version may be all that is wrong.
        let mut recipes = Vec::new();
        for (number, main) in (1..).zip(mains) {
            let classes = if number == 1 { CLASSES.to_owned() } else { format!("{CLASSES}-{number}") };
            recipes.extend(self.build_alone(folder, main, sources.clone(), &classes)?);
        }
        Ok(recipes)
    }

    /// Leaves out the files that have errors, until the rest compiles or `main` is seen to need them.
    fn build_alone(
        &self,
        folder: &mut BuildFolder,
        main: &'a ProjectFile,
        mut sources: Vec<&'a ProjectFile>,
        classes: &str,
    ) -> Result<Vec<Recipe>> {
        sources.sort_by_key(|source| (source.path != main.path, distance(main.folder(), &source.path)));
        let mut seen = HashSet::new();
        sources.retain(|source| seen.insert(class_of(source)));
        let (parts, mut cause) = (self.parts(main), None);
        for _ in 0..MOST_ROUNDS {
            let before = folder.snapshot();
            let status = self.compile(folder, &sources, classes, false)?;
            if status.is_ready() {
                let mut made = folder.made_since(&before);
                made.retain(|path| {
                    let class = Class::read(&folder.path.join(path));
                    class
                        .and_then(|class| self.source_of(&class, &main.path))
                        .is_some_and(|it| it.path == main.path)
                });
                return Ok(self.mains(&folder.path, &made, Some(main)));
            }
            let errors = Vec::from_iter(folder.output.lines().filter(|line| line.contains(": error: ")));
            let has_error = |source: &ProjectFile| {
                let place = format!("{}:", argument(&source.path));
                errors.iter().any(|line| line.starts_with(&place))
            };
            let broken = Vec::from_iter(sources.extract_if(1.., |source| has_error(source)));
            let is_needed = broken.iter().any(|source| parts.iter().any(|part| part.path == source.path));
            // The errors that follow from leaving a file out would hide that file's own.
            if is_needed || broken.is_empty() {
                cause.get_or_insert(status);
            }
            if broken.is_empty() {
                break;
            }
        }
        let status =
            guessed(cause.unwrap_or(Status::failed("was not built: too many of its files have errors")));
        Ok(vec![Recipe { status, ..Recipe::new(&main.path, Form::Native, Vec::new()).made_of(parts) }])
    }

    fn compile(
        &self,
        folder: &mut BuildFolder,
        sources: &[&ProjectFile],
        classes: &str,
        is_whole: bool,
    ) -> Result<Status> {
        // The empty source path keeps javac from taking back a file that was left out.
        let options =
            ["javac", "-encoding", "UTF-8", "-proc:none", "-nowarn", "-sourcepath", "", "-d", classes];
        let mut command =
            [words(&options), words(&["-cp", &self.class_path(Path::new(classes), is_whole)])].concat();
        command.extend(sources.iter().map(|source| argument(&source.path)));
        folder.run(&command)
    }

    /// Unless all the source `is_whole`, a jar with the same classes could stand in for one that has an error.
    fn class_path(&self, first: &Path, is_whole: bool) -> String {
        let mut jars = Vec::from_iter(self.jars.iter().filter(|(_, jar)| is_whole || !self.overlaps(jar)));
        // Other agents may hold their own versions of a library's classes.
        jars.sort_by_key(|(_, jar)| jar.main.is_some());
        let roots = self.roots.iter().map(PathBuf::as_path).filter(|root| *root != first).take(MOST_JARS);
        let places = [first].into_iter().chain(roots).chain(jars.iter().map(|(path, _)| *path));
        Vec::from_iter(places.map(argument)).join(":")
    }

    /// The candidates among the files that a build has `made`.
    pub(super) fn made(&self, folder: &Path, made: &[PathBuf]) -> Vec<Recipe> {
        let (mut recipes, mut packed) = (Vec::new(), HashSet::new());
        for path in
            made.iter().filter(|path| path.extension().is_some_and(|end| end == "jar")).take(MOST_JARS)
        {
            if let Some(main) = Jar::read(&folder.join(path)).and_then(|jar| jar.main) {
                let source =
                    self.sources_of(Path::new(&main)).min_by_key(|source| distance(path, &source.path));
                recipes.push(
                    run_jar(path, Form::Interpreted).made_of(source.iter().flat_map(|it| self.parts(it))),
                );
                packed.extend(source.map(|source| &source.path));
            }
        }
        recipes
            .extend(self.mains(folder, made, None).into_iter().filter(|main| !packed.contains(&main.path)));
        // With no main of their own, the classes fill a gap in the course's jar.
        let class = || made.iter().find_map(|path| Class::read(&folder.join(path))?.root(path));
        if let Some(root) = recipes.is_empty().then(class).flatten() {
            for (path, main) in self.jars.iter().filter_map(|(path, jar)| Some((path, jar.main.as_ref()?))) {
                let command = words(&["java", "-cp", &self.class_path(&root, true), &main.replace('/', ".")]);
                let mut recipe = Recipe::new(path, Form::Prebuilt, vec![command]);
                recipe.parts.extend(self.sources.values().flatten().map(|source| source.path.clone()));
                recipes.push(recipe);
            }
        }
        recipes
    }

    /// The classes with a `main` among those that were `made`, perhaps from `only` one main's share of the source.
    fn mains(&self, folder: &Path, made: &[PathBuf], only: Option<&'a ProjectFile>) -> Vec<Recipe> {
        let recipe = |path: &PathBuf| {
            let class = Class::read(&folder.join(path)).filter(|class| class.has_main)?;
            let recipe = self.run_class(path, &class, Form::Interpreted, only.is_none())?;
            Some(match only.or(self.source_of(&class, path)) {
                Some(source) => Recipe { path: source.path.clone(), ..recipe }.made_of(self.parts(source)),
                None => recipe,
            })
        };
        let classes = made.iter().filter(|path| path.extension().is_some_and(|end| end == "class"));
        classes.filter_map(recipe).take(8 * MOST_TRIED).collect()
    }

    fn run_class(&self, path: &Path, class: &Class, form: Form, is_whole: bool) -> Option<Recipe> {
        let class_path = self.class_path(&class.root(path)?, is_whole);
        Some(Recipe::new(
            path,
            form,
            vec![words(&["java", "-cp", &class_path, &class.name.replace('/', ".")])],
        ))
    }

    /// The jars and classes that run as they came.
    pub(super) fn prebuilt(&self) -> Vec<Recipe> {
        let jars = self.jars.iter().filter(|(_, jar)| jar.main.is_some());
        let classes = self.classes.iter().filter(|(_, class)| class.has_main).map(|(path, class)| {
            let mut recipe = self.run_class(path, class, Form::Prebuilt, true)?;
            recipe.parts = self.classes.iter().map(|(path, _)| path.to_path_buf()).collect();
            Some(recipe)
        });
        jars.map(|(path, _)| run_jar(path, Form::Prebuilt))
            .chain(classes.take(MOST_TRIED + 1).flatten())
            .collect()
    }

    /// `main`, and the sources of the classes that it names, and so on.
    fn parts(&self, main: &'a ProjectFile) -> Vec<&'a ProjectFile> {
        let (mut parts, mut seen, mut next) = (vec![main], HashSet::from([&main.path]), 0);
        while let Some(&file) = parts.get(next) {
            let code = file.text.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
            for named in code.flat_map(identifiers).filter_map(|word| self.sources.get(word)) {
                let nearest = named.iter().copied().min_by_key(|other| distance(file.folder(), &other.path));
                parts.extend(nearest.filter(|source| seen.insert(&source.path)));
            }
            next += 1;
        }
        parts
    }
}

fn run_jar(path: &Path, form: Form) -> Recipe {
    Recipe::new(path, form, from_either_folder(&["java", "-jar"], path))
}
