//! The submissions in a folder or an archive. Whatever else is in it is listed with the reason.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{
    Build, Entry, LeftOut,
    download::{self, Upload},
    gather::{self, Pieces},
    layout::{contents, is_executable, is_one_player, past_wrappers},
    sites::GRADESCOPE_METADATA,
    survey::FileType,
    unpack::{Flaw, Size, Unpacker},
};
use crate::{
    player::{Status, Student},
    support::{text, usage::Usage},
};

#[derive(Default)]
pub(super) struct Class {
    pub submissions: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
}

/// A folder, as it lies or as it was unpacked.
struct Folder<'a> {
    path: &'a Path,
    contents: Vec<PathBuf>,
    build: Option<Build>,
    /// If it was unpacked, the members that could not be.
    flaws: Option<Vec<Flaw>>,
}

/// A folder that is one player's gives that one. Among other players, less is needed for that than `is_alone`.
pub(super) fn in_folder(path: &Path, build: Option<Build>, is_alone: bool) -> Result<Class> {
    let inner = past_wrappers(path)?;
    let mut folder = Folder { path: &inner, contents: contents(&inner)?, build, flaws: None };
    if let Some(uploads) = download::uploads(&inner, &folder.contents)? {
        return folder.download(uploads);
    }
    (folder.path, folder.contents) = (path, contents(path)?);
    if is_one_player(path, &folder.contents, folder.build.as_ref(), is_alone) {
        Ok(Class::of(gather::folder(path, folder.build)?))
    } else {
        folder.add_members(Class::default())
    }
}

pub(super) fn in_archive(archive: &Path, build: Option<Build>) -> Result<Class> {
    let (unpacked, mut unpacker) = (gather::temporary_folder()?, Unpacker::new(Size::OF_A_CLASS));
    let cannot = format!("cannot unpack {}", text::escape_path(archive));
    match unpacker.unpack(archive, unpacked.path()) {
        Err(error) if error.is_machines_fault() => return Err(error).context(cannot),
        outcome => outcome.context(Usage::new(cannot))?,
    }
    let (path, build) = (past_wrappers(unpacked.path())?, build.unwrap_or(Build::Auto));
    let folder = Folder {
        path: &path,
        contents: contents(&path)?,
        build: Some(build.clone()),
        flaws: Some(unpacker.flaws),
    };
    let mut class = match download::uploads(&path, &folder.contents)? {
        Some(uploads) => folder.download(uploads)?,
        None if is_one_player(&path, &folder.contents, Some(&build), true) => {
            return Ok(Class::of(Pieces::of_file(archive).gather(archive, build)?));
        }
        None => folder.add_members(Class::default())?,
    };
    let shown = |inside: &Path| archive.join(inside.strip_prefix(&path).unwrap_or(inside));
    for submission in &mut class.submissions {
        submission.path = shown(&submission.path);
        submission.unpacked.get_or_insert_with(|| unpacked.clone());
    }
    class
        .left_out
        .iter_mut()
        .for_each(|entry| entry.name = shown(Path::new(&entry.name)).to_string_lossy().into_owned());
    Ok(class)
}

impl Class {
    pub(super) fn of(submission: Entry) -> Class {
        Class { submissions: vec![submission], left_out: Vec::new() }
    }

    fn add(&mut self, submission: Entry) {
        self.submissions.push(Entry { is_in_class: true, ..submission });
    }

    fn leave_out(&mut self, path: &Path, reason: impl Into<String>) {
        self.left_out.push(LeftOut { name: path.to_string_lossy().into_owned(), reason: reason.into() });
    }
}

impl Folder<'_> {
    fn download(mut self, uploads: Vec<(Vec<Student>, Upload)>) -> Result<Class> {
        let mut class = Class::default();
        self.contents.retain(|path| !path.ends_with(GRADESCOPE_METADATA));
        for (students, Upload { pieces, paths }) in uploads {
            self.contents.retain(|path| !paths.contains(path));
            let path = paths.first().map_or(self.path, PathBuf::as_path);
            let submission = pieces.gather(path, self.build.clone().unwrap_or(Build::Auto))?.by(students);
            class.add(self.with_flaws(submission, &paths));
        }
        // The download itself may still lie beside what was unpacked from it.
        for archive in self.contents.extract_if(.., |path| FileType::of(path) == FileType::Archive) {
            class.leave_out(&archive, "is no student's");
        }
        self.add_members(class)
    }

    fn add_members(mut self, mut class: Class) -> Result<Class> {
        for path in self.contents.clone() {
            match self.why_left_out(&path) {
                Some(reason) => class.leave_out(&path, reason),
                None => class.add(self.with_flaws(self.member(&path)?, &[path])),
            }
        }
        for flaw in self.flaws.into_iter().flatten() {
            class.leave_out(&flaw.member, format!("cannot be unpacked: {}", flaw.error));
        }
        Ok(class)
    }

    /// Fails a submission if any of its `paths` was not unpacked whole.
    fn with_flaws(&mut self, mut submission: Entry, paths: &[PathBuf]) -> Entry {
        let is_its = |flaw: &mut Flaw| paths.iter().any(|path| flaw.path.starts_with(path));
        let flaws = Vec::from_iter(self.flaws.iter_mut().flat_map(|flaws| flaws.extract_if(.., is_its)));
        if let Some(flaw) = flaws.first() {
            submission.player.status = Status::failed(format!("cannot be unpacked: {flaw}"));
        }
        submission
    }

    /// Whether loose source and programs are gathered and built. What was unpacked cannot play where it lies.
    fn builds_loose_files(&self) -> bool {
        self.build == Some(Build::Auto) || self.flaws.is_some()
    }

    fn why_left_out(&self, path: &Path) -> Option<&'static str> {
        let file_type = FileType::of(path);
        let is_source =
            |other: &PathBuf| other.with_extension("") == path && FileType::of(other).is_compiled_source();
        Some(match file_type {
            _ if path.file_name()?.to_str().is_none() => "has a name that is not UTF-8",
            _ if path.is_dir() => return None,
            _ if !path.is_file() => "is neither a file nor a folder",
            FileType::Archive => return None,
            FileType::Binary if self.builds_loose_files() && self.contents.iter().any(is_source) => {
                "was compiled from the source beside it"
            }
            FileType::Source(_)
            | FileType::Jar
            | FileType::Script
            | FileType::Binary
            | FileType::ForeignBinary
                if self.builds_loose_files() =>
            {
                return None;
            }
            _ if is_executable(path) && !self.builds_loose_files() => return None,
            FileType::Source(_) | FileType::Jar => "needs --build auto",
            FileType::Script | FileType::Binary => "has no execute bit (see --build auto)",
            FileType::ForeignBinary => "was compiled for another system",
            _ => "is no program",
        })
    }

    fn member(&self, path: &Path) -> Result<Entry> {
        match FileType::of(path) {
            _ if path.is_dir() => gather::folder(path, self.build.clone()),
            FileType::Archive => {
                Pieces::of_file(path).gather(path, self.build.clone().unwrap_or(Build::Auto))
            }
            _ if self.builds_loose_files() => Pieces::of_file(path).gather(path, Build::Auto),
            _ => Entry::of_executable(path),
        }
    }
}
