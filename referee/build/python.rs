//! Python: which files can start a program, and how each is run.

use std::{
    collections::{HashMap, HashSet},
    io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use super::recipe::{Form, MOST_TRIED, Recipe, argument, from_either_folder, words};
use crate::{
    entry::{
        PLAYER,
        survey::{FileType, Language, ProjectFile},
    },
    process::remove_folder,
};

/// Holds a link to the top folder, where that is itself a package.
const PACKAGES: &str = ".kalah-packages";

pub(super) struct Python<'a> {
    files: Vec<&'a ProjectFile>,
    /// For each file, those that it imports.
    imports: Vec<Vec<usize>>,
    /// By their paths without `.py` or `/__init__.py`.
    modules: HashMap<PathBuf, usize>,
    /// What the top folder was called.
    top: &'a str,
}

/// The modules that a file may import, as in `a.b` or `..a`.
fn imported(file: &ProjectFile) -> Vec<String> {
    let mut modules = Vec::new();
    for line in file.text.lines().flat_map(|line| line.split([';', ':'])).map(str::trim) {
        let names = |list: &str| {
            let names =
                list.split(',').filter_map(|name| name.split([' ', '(', ')', '#']).find(|it| !it.is_empty()));
            Vec::from_iter(names.map(str::to_owned))
        };
        if let Some(list) = line.strip_prefix("import ") {
            modules.extend(names(list));
        } else if let Some((module, list)) =
            line.strip_prefix("from ").and_then(|it| it.split_once(" import"))
        {
            let (module, dot) = (module.trim(), if module.ends_with('.') { "" } else { "." });
            modules.extend(names(list).iter().map(|name| format!("{module}{dot}{name}")));
            modules.push(module.to_owned());
        } else if let Some((_, rest)) = line.split_once("import_module(").or(line.split_once("__import__(")) {
            modules.extend(rest.split(['"', '\'']).nth(1).map(str::to_owned));
        }
    }
    modules
}

impl<'a> Python<'a> {
    pub(super) fn of(files: &'a [ProjectFile], top: &'a str) -> Python<'a> {
        let files =
            Vec::from_iter(files.iter().filter(|file| file.file_type == FileType::Source(Language::Python)));
        let module = |file: &&ProjectFile| match &*file.stem() {
            "__init__" => file.folder().to_owned(),
            _ => file.path.with_extension(""),
        };
        let modules = files.iter().map(module).zip(0..).collect();
        let mut python = Python { files, imports: Vec::new(), modules, top };
        let found =
            |file: &&ProjectFile| imported(file).iter().filter_map(|it| python.find(it, file)).collect();
        python.imports = python.files.iter().map(found).collect();
        python
    }

    fn find(&self, module: &str, importer: &ProjectFile) -> Option<usize> {
        let name = module.trim_start_matches('.');
        let (path, mut folders) = (PathBuf::from(name.replace('.', "/")), importer.folder().ancestors());
        let within = |folder: &Path| self.modules.get(&folder.join(&path)).copied();
        match module.len() - name.len() {
            0 => folders
                .find_map(within)
                .or_else(|| self.modules.get(path.strip_prefix(self.top).ok()?).copied()),
            dots => within(folders.nth(dots - 1)?),
        }
    }

    /// Each file that no other imports, or that tests `__name__`.
    pub(super) fn recipes(&self) -> Vec<Recipe> {
        let others =
            self.imports.iter().enumerate().flat_map(|(by, all)| all.iter().filter(move |at| **at != by));
        let is_imported = HashSet::<&usize>::from_iter(others);
        let can_start = |at: &usize| match (self.files[*at], &*self.files[*at].stem()) {
            (_, "setup" | "conftest") => false,
            (file, _) if file.mentions("__name__") && file.mentions("__main__") => true,
            (file, stem) => !is_imported.contains(at) && stem != "__init__" && !file.text.trim().is_empty(),
        };
        let mut starts = Vec::from_iter((0..self.files.len()).filter(can_start));
        // A library that was copied in can have thousands.
        starts.sort_by_key(|&at| self.files[at].stem() != PLAYER);
        starts.into_iter().take(8 * MOST_TRIED).map(|at| self.recipe(at)).collect()
    }

    fn recipe(&self, at: usize) -> Recipe {
        let (file, mut parts, mut seen, mut next) = (self.files[at], vec![at], HashSet::from([at]), 0);
        while let Some(&part) = parts.get(next) {
            parts.extend(self.imports[part].iter().filter(|&&other| seen.insert(other)));
            next += 1;
        }
        let mut recipe = Recipe::new(&file.path, Form::Interpreted, self.commands(file));
        if let (Some(package), "__main__") = (file.folder().file_name(), &*recipe.name) {
            recipe.name = package.to_string_lossy().into_owned();
        }
        recipe.made_of(parts.into_iter().map(|part| self.files[part]))
    }

    /// An `__init__.py` does not tell whether the author ran the file as a module or as a script, so both are tried.
    fn commands(&self, file: &ProjectFile) -> Vec<Vec<String>> {
        let is_package =
            |folder: &Path| self.modules.get(folder).is_some_and(|&at| self.files[at].stem() == "__init__");
        let is_in_package = is_package(file.folder()) || self.needs_package(file);
        let as_module = |root: &Path, path: &Path| {
            let name = path.with_extension("").to_string_lossy().replace('/', ".");
            let search = (root != "").then(|| words(&["env", &format!("PYTHONPATH={}", argument(root))]));
            [search.unwrap_or_default(), words(&["python3", "-m", name.trim_end_matches(".__main__")])]
                .concat()
        };
        let roots = file.folder().ancestors().skip(1).filter(|root| !is_package(root) || *root == "").take(3);
        let mut modules = Vec::from_iter(
            roots.filter_map(|root| Some(as_module(root, file.path.strip_prefix(root).ok()?))),
        );
        if self.needs_package(file) {
            modules.push(as_module(Path::new(PACKAGES), &Path::new(self.top).join(&file.path)));
        }
        let scripts = from_either_folder(&["python3"], &file.path);
        if is_in_package { [modules, scripts].concat() } else { [scripts, modules].concat() }
    }

    fn needs_package(&self, file: &ProjectFile) -> bool {
        let names_top =
            |module: &str| module.split('.').next() == Some(self.top) && !self.has_module(self.top);
        imported(file).iter().any(|module| module.starts_with('.') || names_top(module))
    }

    /// Whether the entry has a module or package of this name, anywhere.
    fn has_module(&self, name: &str) -> bool {
        self.modules.keys().any(|path| path.iter().any(|part| part == name))
    }

    /// The copy has another name than the folder that was handed in, so a link gives it that name again.
    pub(super) fn name_top_folder(&self, folder: &Path) -> io::Result<()> {
        if self.files.iter().take(8 * MOST_TRIED).any(|file| self.needs_package(file)) {
            remove_folder(&folder.join(PACKAGES))?;
            std::fs::create_dir(folder.join(PACKAGES))?;
            symlink("..", folder.join(PACKAGES).join(self.top))?;
        }
        Ok(())
    }
}
