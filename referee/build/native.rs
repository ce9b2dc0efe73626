//! C, C++ and Rust that come without a build file.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    folder::{BuildFolder, guessed},
    recipe::{
        Form, MOST_TRIED, Recipe, argument, distance, from_either_folder, identifiers, likeliest, words,
    },
};
use crate::{
    entry::{
        PLAYER,
        survey::{FileType, Language, ProjectFile},
    },
    player::Status,
    process::remove_folder,
};

const OBJECTS: &str = ".kalah-objects";
const MOST_SOURCES: usize = 400;
const MOST_HEADER_FOLDERS: usize = 100;
const LIBRARIES: [&str; 2] = ["-lm", "-pthread"];

pub(super) struct Compiler<'a> {
    files: &'a [ProjectFile],
    /// The options that find the headers named in angle brackets.
    system_path: Vec<String>,
    header_folders: BTreeSet<&'a Path>,
    /// Whether the next program is to be `./player`, whatever its source is called.
    makes_player: bool,
}

/// A source file after its compilation, or an object file that was handed in.
struct Object<'a> {
    source: &'a ProjectFile,
    path: String,
    status: Status,
    defines: HashSet<String>,
    /// Inline functions and templates, which many objects may hold.
    shares: HashSet<String>,
    needs: Vec<String>,
}

pub(super) fn is_c_or_cpp(file: &ProjectFile) -> bool {
    matches!(file.file_type, FileType::Source(Language::C | Language::Cpp))
}

fn is_cpp(file: &ProjectFile) -> bool {
    file.file_type == FileType::Source(Language::Cpp) || file.path.extension().is_some_and(|end| end == "C")
}

/// The files that `file` includes, as it spells them after the `opening` quote or bracket.
pub(super) fn includes(file: &ProjectFile, opening: char) -> impl Iterator<Item = &str> {
    file.text.lines().filter_map(move |line| {
        let named = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        named.trim_start().strip_prefix(opening)?.split(['"', '>']).next()
    })
}

/// `sources`, and all that they include.
pub(super) fn with_headers<'a>(
    mut sources: Vec<&'a ProjectFile>,
    files: &'a [ProjectFile],
) -> Vec<&'a ProjectFile> {
    let (mut seen, mut next) = (HashSet::<&Path>::from_iter(sources.iter().map(|file| &*file.path)), 0);
    while let Some(&file) = sources.get(next) {
        for name in includes(file, '"').chain(includes(file, '<')) {
            let named = files.iter().filter(|other| other.path.file_name() == Path::new(name).file_name());
            let nearest = named.min_by_key(|other| distance(file.folder(), &other.path));
            sources.extend(nearest.filter(|header| seen.insert(&header.path)));
        }
        next += 1;
    }
    sources
}

impl<'a> Compiler<'a> {
    pub(super) fn new(files: &'a [ProjectFile], makes_player: bool) -> Compiler<'a> {
        let headers = || files.iter().filter(|file| file.file_type == FileType::Header);
        let header_folders = BTreeSet::from_iter(headers().flat_map(|header| header.folder().ancestors()));
        let named =
            |opening| HashSet::<&str>::from_iter(files.iter().flat_map(|file| includes(file, opening)));
        let (quoted, bracketed) = (named('"'), named('<'));
        let paths = HashSet::<&Path>::from_iter(headers().map(|header| &*header.path));
        let option = |folder: &&Path| {
            // An author's own "time.h" must not hide <time.h>.
            let is_own = |name: &&str| paths.contains(&*folder.join(name)) && !quoted.contains(name);
            let is_root = *folder == "" || folder.ends_with("include");
            [
                if is_root && bracketed.iter().any(is_own) { "-I" } else { "-idirafter" }.to_owned(),
                argument(folder),
            ]
        };
        let system_path = header_folders.iter().take(MOST_HEADER_FOLDERS).flat_map(option).collect();
        Compiler { files, system_path, header_folders, makes_player }
    }

    /// A candidate for each `main` among the `sources`.
    pub(super) fn build(
        &mut self,
        folder: &mut BuildFolder,
        sources: &[&'a ProjectFile],
    ) -> Result<Vec<Recipe>> {
        let rust = Vec::from_iter(
            sources.iter().copied().filter(|file| file.file_type == FileType::Source(Language::Rust)),
        );
        let mut recipes =
            self.build_c(folder, &Vec::from_iter(sources.iter().copied().filter(|file| is_c_or_cpp(file))))?;
        for main in likeliest(rust.iter().copied().filter(|file| file.is_entry_point())) {
            let program = self.program_of(main, 0, folder);
            let options = ["rustc", "-O", "--edition", "2021", "--crate-name", PLAYER, "-o"];
            let status =
                folder.run(&[words(&options), vec![argument(&program), argument(&main.path)]].concat())?;
            let is_part = |file: &&ProjectFile| {
                file.path == main.path || file.path.starts_with(main.folder()) && !file.is_entry_point()
            };
            let status = if rust.len() > 1 { guessed(status) } else { status };
            recipes.push(recipe(main, &program, status).made_of(rust.iter().copied().filter(is_part)));
        }
        Ok(recipes)
    }

    fn build_c(&mut self, folder: &mut BuildFolder, sources: &[&'a ProjectFile]) -> Result<Vec<Recipe>> {
        let mains = likeliest(sources.iter().copied().filter(|file| file.is_entry_point()));
        let is_object = |file: &&ProjectFile| {
            file.name().ends_with(".o")
                && FileType::by_first_bytes(&folder.path.join(&file.path)) == FileType::Binary
        };
        let given = Vec::from_iter(self.files.iter().filter(is_object));
        let Some(&main) = mains.first() else { return Ok(Vec::new()) };
        if sources.len() + given.len() == 1 {
            let program = self.program_of(main, 0, folder);
            let rest = [words(&["-o", &argument(&program)]), words(&LIBRARIES)].concat();
            let status = self.compile(folder, main, is_cpp(main), &rest)?;
            return Ok(vec![recipe(main, &program, status).made_of(with_headers(vec![main], self.files))]);
        }
        if sources.len() > MOST_SOURCES {
            let reason = format!("was not built: it has more than {MOST_SOURCES} files of C and C++");
            return Ok(vec![recipe(main, Path::new(PLAYER), guessed(Status::failed(reason)))]);
        }
        let (sources, makes_player) = ([sources, &given].concat(), self.makes_player);
        let mut recipes = self.link_each(folder, &mains, &sources, false)?;
        // `g++ *.c *.cpp` takes both for C++, and such a project has no `extern "C"`.
        let is_mixed = sources.iter().any(|file| is_cpp(file)) && sources.iter().any(|file| !is_cpp(file));
        let is_built =
            |main: &ProjectFile| recipes.iter().any(|it| it.path == main.path && it.status.is_ready());
        let unbuilt = Vec::from_iter(mains.iter().copied().filter(|main| !is_built(main)));
        if is_mixed && !unbuilt.is_empty() {
            self.makes_player = makes_player && unbuilt[0].path == main.path;
            let mut again = self.link_each(folder, &unbuilt, &sources, true)?;
            again.retain(|recipe| recipe.status.is_ready());
            recipes.retain(|recipe| again.iter().all(|built| built.path != recipe.path));
            recipes.extend(again);
        }
        Ok(recipes)
    }

    fn link_each(
        &mut self,
        folder: &mut BuildFolder,
        mains: &[&ProjectFile],
        sources: &[&'a ProjectFile],
        all_are_cpp: bool,
    ) -> Result<Vec<Recipe>> {
        let objects = self.compile_each(folder, sources, all_are_cpp)?;
        let (starts, modules): (Vec<_>, Vec<_>) =
            objects.iter().partition(|object| object.defines.contains("main"));
        let mut recipes = Vec::new();
        for start in mains.iter().filter_map(|main| starts.iter().find(|it| it.source.path == main.path)) {
            let mut choices = Vec::new();
            resolve(vec![start], start.needs.iter().collect(), &modules, &mut choices);
            for (number, linked) in choices.iter().enumerate().take(MOST_TRIED + 1 - recipes.len()) {
                let program = self.program_of(start.source, number, folder);
                let linker =
                    if all_are_cpp || linked.iter().any(|it| is_cpp(it.source)) { "c++" } else { "cc" };
                let mut link = words(&[linker, "-o", &argument(&program)]);
                link.extend(linked.iter().map(|object| object.path.clone()).chain(words(&LIBRARIES)));
                let status = match linked.iter().find(|object| !object.status.is_ready()) {
                    Some(broken) => broken.status.clone(),
                    None => folder.run(&link)?,
                };
                // What a file that did not compile would have called is not known.
                let parts =
                    if start.status.is_ready() { linked.clone() } else { [&[*start], &modules[..]].concat() };
                let parts = with_headers(parts.iter().map(|object| object.source).collect(), self.files);
                let mut recipe = recipe(start.source, &program, guessed(status)).made_of(parts);
                let is_particular = |object: &&&Object| {
                    !choices.iter().all(|other| other.iter().any(|it| it.path == object.path))
                };
                recipe.linked_with =
                    linked.iter().find(is_particular).map(|object| object.source.path.clone());
                recipes.push(recipe);
            }
        }
        remove_folder(&folder.path.join(OBJECTS))?;
        Ok(recipes)
    }

    fn compile_each(
        &self,
        folder: &mut BuildFolder,
        sources: &[&'a ProjectFile],
        all_are_cpp: bool,
    ) -> Result<Vec<Object<'a>>> {
        remove_folder(&folder.path.join(OBJECTS))?;
        fs::create_dir(folder.path.join(OBJECTS))?;
        let mut objects = Vec::new();
        for (number, &source) in sources.iter().enumerate() {
            let (mut path, mut status) = (argument(&source.path), Status::Ready);
            if is_c_or_cpp(source) {
                path = format!("{OBJECTS}/{number}.o");
                status = self.compile(
                    folder,
                    source,
                    all_are_cpp || is_cpp(source),
                    &words(&["-c", "-o", &path]),
                )?;
            }
            let symbols = format!("{OBJECTS}/{number}.txt");
            if status.is_ready() {
                status = folder.run(&words(&["/bin/sh", "-c", "nm -gC \"$0\" >$1", &path, &symbols]))?;
            }
            let listing = fs::read(folder.path.join(symbols)).unwrap_or_default();
            objects.push(Object::new(source, path, status, &String::from_utf8_lossy(&listing)));
        }
        Ok(objects)
    }

    /// C++ gets a second try under a later standard than the compiler's own.
    fn compile(
        &self,
        folder: &mut BuildFolder,
        source: &ProjectFile,
        as_cpp: bool,
        rest: &[String],
    ) -> Result<Status> {
        let mut quoted = Vec::from_iter(&self.header_folders);
        quoted.sort_by_key(|folder| distance(source.folder(), folder));
        let mut command = words(&if as_cpp { ["c++", "-O2", "-xc++"] } else { ["cc", "-O2", "-xc"] });
        command.extend(
            quoted.iter().take(MOST_HEADER_FOLDERS).flat_map(|it| ["-iquote".to_owned(), argument(it)]),
        );
        command.extend([&self.system_path[..], &[argument(&source.path)], rest].concat());
        match folder.run(&command)? {
            Status::Failed { .. } if as_cpp => folder.run(&[command, words(&["-std=gnu++20"])].concat()),
            status => Ok(status),
        }
    }

    /// The same files always give the same name, so that an override can use it.
    fn program_of(&mut self, main: &ProjectFile, number: usize, folder: &BuildFolder) -> PathBuf {
        let is_free = folder.path.join(PLAYER).symlink_metadata().is_err();
        match number {
            _ if std::mem::take(&mut self.makes_player) && is_free => PLAYER.into(),
            0 => main.path.with_added_extension("out"),
            _ => main.path.with_added_extension(format!("{}.out", number + 1)),
        }
    }
}

fn recipe(main: &ProjectFile, program: &Path, status: Status) -> Recipe {
    let mut commands = from_either_folder(&[], program);
    if program == PLAYER && main.depth() > 1 {
        let up = "../".repeat(main.depth() - 1);
        commands.push(words(&["env", "-C", &argument(main.folder()), &format!("{up}{PLAYER}")]));
    }
    Recipe { status, ..Recipe::new(&main.path, Form::Native, commands) }
}

impl<'a> Object<'a> {
    /// `symbols` is what `nm` lists.
    fn new(source: &'a ProjectFile, path: String, status: Status, symbols: &str) -> Object<'a> {
        let (defines, shares, needs) = Default::default();
        let mut object = Object { source, path, status, defines, shares, needs };
        for (kind, name) in
            symbols.lines().filter_map(|line| line.split_once(' ')?.1.trim_start().split_once(' '))
        {
            // macOS puts an underscore before each name of C.
            let name =
                name.strip_prefix('_').filter(|_| cfg!(target_os = "macos")).unwrap_or(name).to_owned();
            match kind {
                "U" => object.needs.push(name),
                "T" | "D" | "B" | "R" => drop(object.defines.insert(name)),
                "w" | "v" => {}
                _ => drop(object.shares.insert(name)),
            }
        }
        if !object.status.is_ready() {
            // Another file must not take its place unnoticed, so its text has to tell what it would define.
            let heads = source.text.lines().filter(|line| !line.starts_with([' ', '\t', '#', '/']));
            let heads =
                heads.filter(|line| !line.trim_end().ends_with(';')).filter_map(|line| line.split_once('('));
            object.defines.extend(heads.filter_map(|(head, _)| identifiers(head).last().map(str::to_owned)));
            object.defines.extend(source.is_entry_point().then(|| "main".to_owned()));
        }
        object
    }

    fn defines(&self, symbol: &str) -> bool {
        let bare =
            || symbol.split(['(', '[']).next().and_then(|head| identifiers(head).last()).unwrap_or(symbol);
        self.defines.contains(if self.status.is_ready() { symbol } else { bare() })
    }
}

/// Adds to `found` each set of objects that gives `linked` what it needs. As from a static archive, only what is used
/// is taken. But a linker takes whichever definition it meets next, which may be an old version's; here the nearest
/// is taken, and two that are equally near make two programs.
fn resolve<'o, 'a>(
    linked: Vec<&'o Object<'a>>,
    mut needs: Vec<&'o String>,
    modules: &[&'o Object<'a>],
    found: &mut Vec<Vec<&'o Object<'a>>>,
) {
    let far = |object: &Object| distance(linked[0].source.folder(), &object.source.path);
    while let Some(symbol) = needs.pop() {
        if linked.iter().any(|object| object.defines(symbol) || object.shares.contains(symbol)) {
            continue;
        }
        let mut offers = Vec::from_iter(modules.iter().copied().filter(|module| module.defines(symbol)));
        if offers.is_empty() {
            offers.extend(
                modules.iter().filter(|module| module.shares.contains(symbol)).min_by_key(|it| far(it)),
            );
        }
        let Some(least) = offers.iter().map(|offer| far(offer)).min() else { continue };
        for offer in offers.into_iter().filter(|offer| far(offer) == least) {
            if found.len() <= MOST_TRIED {
                let needs = needs.iter().copied().chain(&offer.needs).collect();
                resolve([&linked[..], &[offer]].concat(), needs, modules, found);
            }
        }
        return;
    }
    found.push(linked);
}
