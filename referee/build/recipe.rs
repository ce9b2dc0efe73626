//! One candidate for an entry's player: where it starts, what it is made of, and how it is run.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use crate::{
    entry::{PLAYER, survey::ProjectFile},
    player::Status,
    support::text,
};

/// No more candidates of one entry are built or asked.
pub(super) const MOST_TRIED: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// Machine code that was compiled here, or anything whose build failed.
    Native,
    /// Source or classes that an interpreter runs.
    #[default]
    Interpreted,
    /// A program that came without its source.
    Prebuilt,
    /// A script that only starts other candidates.
    Launcher,
}

#[derive(Clone, Default)]
pub(super) struct Recipe {
    /// The source with its `main`, or else the program.
    pub path: PathBuf,
    /// What it is called, without a folder or an extension.
    pub name: String,
    /// The module that tells it from another candidate with the same `main`.
    pub linked_with: Option<PathBuf>,
    pub form: Form,
    /// The ways to start it, the usual one first.
    pub commands: Vec<Vec<String>>,
    /// The entry's files that it is made of.
    pub parts: Vec<PathBuf>,
    /// What reads nothing is no player, so it does not matter why it gave no move.
    pub reads_input: bool,
    /// Its text, if it is a script.
    pub script: String,
    /// What came of its build.
    pub status: Status,
}

impl Recipe {
    pub(super) fn new(path: &Path, form: Form, commands: Vec<Vec<String>>) -> Recipe {
        let name = path.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
        let (path, parts) = (path.to_owned(), vec![path.to_owned()]);
        Recipe { path, name, form, commands, parts, reads_input: true, ..Recipe::default() }
    }

    /// Where nothing is known of its parts, it may read input.
    pub(super) fn made_of<'a>(self, files: impl IntoIterator<Item = &'a ProjectFile>) -> Recipe {
        let files = Vec::from_iter(files);
        let reads_input = files.is_empty() || files.iter().any(|file| reads_input(&file.text));
        Recipe { parts: files.iter().map(|file| file.path.clone()).collect(), reads_input, ..self }
    }

    /// Its name for people, escaped.
    pub(super) fn label(&self) -> String {
        let module = self.linked_with.as_ref().map(|module| format!(" with {}", text::escape_path(module)));
        text::shorten(&(text::escape_path(&self.path) + &module.unwrap_or_default()), 100)
    }

    pub(super) fn is_called_player(&self) -> bool {
        self.name.eq_ignore_ascii_case(PLAYER)
    }
}

/// The usual ways to read stdin or a socket, in any language.
pub(super) fn reads_input(code: &str) -> bool {
    const WORDS: &str = "stdin Stdin STDIN STDIN_FILENO fileinput scanf getchar gets cin ReadLine readLine readln \
                         getLine interact socket Socket kgp KGP_PORT";
    let known = Vec::from_iter(WORDS.split(' '));
    ["input(", "System.in", "read(0", "open(0"].iter().any(|call| code.contains(call))
        || identifiers(code).any(|word| known.contains(&word))
}

pub(super) fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Those that are called `player` first, and no more than are tried.
pub(super) fn likeliest<'a>(mains: impl IntoIterator<Item = &'a ProjectFile>) -> Vec<&'a ProjectFile> {
    let mut mains = Vec::from_iter(mains);
    mains.sort_by_cached_key(|main| (!main.stem().eq_ignore_ascii_case(PLAYER), !reads_input(&main.text)));
    // One more than are asked shows that there were too many.
    mains.truncate(MOST_TRIED + 1);
    mains
}

/// A key that sorts files by how near they lie to the folder `from`.
pub(super) fn distance(from: &Path, file: &Path) -> (Reverse<usize>, usize) {
    (Reverse(from.iter().zip(file).take_while(|(a, b)| a == b).count()), file.iter().count())
}

/// A program is run from the top folder, or else from its own, where it may look for its data.
pub(super) fn from_either_folder(interpreter: &[&str], file: &Path) -> Vec<Vec<String>> {
    let run = |file: &Path| [words(interpreter), vec![argument(file)]].concat();
    let mut commands = vec![run(file)];
    if let (Some(folder), Some(name)) = (file.parent().filter(|folder| *folder != ""), file.file_name()) {
        commands.push([words(&["env", "-C", &argument(folder)]), run(Path::new(name))].concat());
    }
    commands
}

/// A path that no program takes for an option.
pub(super) fn argument(path: &Path) -> String {
    if path.as_os_str().is_empty() { ".".to_owned() } else { format!("./{}", path.display()) }
}

pub(super) fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// As it is typed.
pub(super) fn joined(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or(words.join(" "))
}
