//! What each file of a submission is: source, a build file, a program or an archive.

use std::{
    borrow::Cow,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::litter::{is_litter, is_tool_folder};
use crate::{player::tree, support::encoding};

/// As many as a submission may hold.
const MOST_FILES: usize = 20_000;
const MOST_TEXT_MIB: u64 = 4;
/// Of all the files together. The deepest then go without.
const MOST_TEXT_BYTES: usize = 64 << 20;

/// Those that the referee cannot open too, so that their entries are held.
const ARCHIVES: &str =
    "zip zipx 7z tar gz tgz xz txz bz2 tbz tbz2 zst tzst rar lz lz4 lzma z cab sitx dmg iso";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Cpp,
    Java,
    Rust,
    Python,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileType {
    Source(Language),
    Header,
    Makefile,
    CargoManifest,
    CMakeLists,
    /// It starts with `#!`.
    Script,
    /// Compiled for this kind of system.
    Binary,
    ForeignBinary,
    Jar,
    /// What a compiler leaves on the way to a program.
    Object,
    Archive,
    Other,
}

impl FileType {
    pub(crate) fn of(path: &Path) -> FileType {
        FileType::by_name(path).unwrap_or_else(|| FileType::by_first_bytes(path))
    }

    pub(super) fn by_name(path: &Path) -> Option<FileType> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        Some(match (name.as_str(), name.rsplit_once('.').map_or("", |(_, extension)| extension)) {
            ("makefile" | "gnumakefile" | "makefile.txt", _) => FileType::Makefile,
            ("cmakelists.txt", _) => FileType::CMakeLists,
            ("cargo.toml", _) => FileType::CargoManifest,
            (_, "c") => FileType::Source(Language::C),
            (_, "cpp" | "cc" | "cxx" | "c++") => FileType::Source(Language::Cpp),
            (_, "java") => FileType::Source(Language::Java),
            (_, "rs") => FileType::Source(Language::Rust),
            (_, "py") => FileType::Source(Language::Python),
            (_, "h" | "hpp" | "hh" | "hxx") => FileType::Header,
            (_, "jar") => FileType::Jar,
            (_, "o" | "obj" | "d" | "gch" | "a" | "so" | "class") => FileType::Object,
            (_, extension) if ARCHIVES.split(' ').any(|known| known == extension) => FileType::Archive,
            _ => return None,
        })
    }

    pub(crate) fn by_first_bytes(path: &Path) -> FileType {
        let mut start = Vec::new();
        if path.is_file() {
            // A file that cannot be read is named as such when it is copied.
            let _ = File::open(path).and_then(|file| file.take(8).read_to_end(&mut start));
        }
        let binary = |is_native| if is_native { FileType::Binary } else { FileType::ForeignBinary };
        match start[..] {
            [0x7f, b'E', b'L', b'F', ..] => binary(!cfg!(target_os = "macos")),
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => binary(cfg!(target_os = "macos")),
            [b'M', b'Z', _, 0, ..] => FileType::ForeignBinary,
            // Sites that take only certain files get archives under other names. Documents are zips too.
            [b'P', b'K', 3, 4, ..]
            | [b'7', b'z', 0xbc, 0xaf, ..]
            | [b'R', b'a', b'r', b'!', 0x1a, ..]
            | [0x1f, 0x8b, ..]
                if path.extension().is_none_or(|extension| extension == "txt") =>
            {
                FileType::Archive
            }
            _ if encoding::decode(&start).starts_with("#!") => FileType::Script,
            _ => FileType::Other,
        }
    }

    pub(crate) fn is_text(self) -> bool {
        self.is_build_file() || matches!(self, FileType::Source(_) | FileType::Header | FileType::Script)
    }

    pub(crate) fn is_build_file(self) -> bool {
        matches!(self, FileType::Makefile | FileType::CargoManifest | FileType::CMakeLists)
    }

    pub(crate) fn is_program(self) -> bool {
        matches!(self, FileType::Script | FileType::Binary | FileType::Jar)
    }

    pub(super) fn is_source_or_program(self) -> bool {
        matches!(self, FileType::Source(_)) || self.is_program()
    }

    pub(crate) fn is_code(self) -> bool {
        self.is_text() || self.is_program()
    }

    pub(crate) fn is_compiled_source(self) -> bool {
        matches!(self, FileType::Source(language) if language != Language::Python)
    }
}

pub(crate) struct ProjectFile {
    /// From the folder that was surveyed.
    pub path: PathBuf,
    pub file_type: FileType,
    /// Empty unless it is text that can be read.
    pub text: String,
}

/// The files under `root`, the shallowest first, without those that tools put there.
pub(crate) fn survey(root: &Path) -> Vec<ProjectFile> {
    let is_hidden = |found: &DirEntry| found.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let found =
        walk.filter_entry(|found| !is_hidden(found) && !is_generated(found)).take(MOST_FILES).flatten();
    let mut found =
        Vec::from_iter(found.filter(|found| found.file_type().is_file() && !is_litter(found.path())));
    found.sort_by_key(DirEntry::depth);
    let mut text_bytes = 0;
    let describe = |found: &DirEntry| {
        let file = match text_bytes {
            ..MOST_TEXT_BYTES => ProjectFile::read(found.path()),
            _ => ProjectFile::unread(found.path()),
        };
        text_bytes += file.text.len();
        ProjectFile { path: found.path().strip_prefix(root).unwrap_or(found.path()).to_owned(), ..file }
    };
    found.iter().map(describe).collect()
}

/// Whether it is a folder of a tool's, or of the referee's.
pub(super) fn is_generated(found: &DirEntry) -> bool {
    found.file_type().is_dir()
        && (is_tool_folder(found.path(), Path::exists) || tree::is_left_out(found.path()))
}

impl ProjectFile {
    fn unread(path: &Path) -> ProjectFile {
        ProjectFile { path: path.to_owned(), file_type: FileType::of(path), text: String::new() }
    }

    pub(super) fn read(path: &Path) -> ProjectFile {
        let file = ProjectFile::unread(path);
        let text = file.file_type.is_text().then(|| encoding::read(path, MOST_TEXT_MIB).ok()).flatten();
        ProjectFile { text: text.unwrap_or_default(), ..file }
    }

    pub(crate) fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub(crate) fn stem(&self) -> Cow<'_, str> {
        self.path.file_prefix().unwrap_or_default().to_string_lossy()
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn depth(&self) -> usize {
        self.path.iter().count()
    }

    /// Whether its text has `word`, and not as a part of a longer one.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        after_each(&self.text, word).next().is_some()
    }

    /// What a Makefile's rule for `target` depends on, if it has one.
    pub(crate) fn prerequisites(&self, target: &str) -> Option<&str> {
        let mut rules = self.text.lines().filter_map(|line| line.split_once(':'));
        let (_, rest) =
            rules.find(|(left, _)| self.file_type == FileType::Makefile && left.trim_end() == target)?;
        rest.split([';', '#', '|']).next().map(str::trim)
    }

    pub(super) fn could_be_run(&self) -> bool {
        self.is_entry_point() || self.file_type.is_program()
    }

    /// Whether a program could start here.
    pub(crate) fn is_entry_point(&self) -> bool {
        match self.file_type {
            FileType::Source(Language::Python) => {
                ["__main__", "argv", "stdin", "input"].iter().any(|word| self.mentions(word))
            }
            FileType::Source(_) => after_each(&without_comments(&self.text), "main")
                .any(|rest| rest.trim_start().starts_with('(')),
            _ => false,
        }
    }
}

/// What follows each whole `word` in `text`.
fn after_each<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let around = text.match_indices(word).map(|(at, _)| (&text[..at], &text[at + word.len()..]));
    around
        .filter(move |(before, after)| !before.ends_with(in_word) && !after.starts_with(in_word))
        .map(|(_, after)| after)
}

/// Near enough for finding `main`: a comment's marks inside a string count too.
fn without_comments(mut source: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = source.split_once('/') {
        code += before;
        source = match after.chars().next() {
            Some('/') => after.find('\n').map_or("", |end| &after[end..]),
            Some('*') => after.split_once("*/").map_or(after, |(_, rest)| rest),
            _ => after,
        };
    }
    code + source
}
