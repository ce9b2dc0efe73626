//! Gathers one author's files and archives into a folder that can be built.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{
    Build, Entry, entry_point,
    layout::project_root,
    survey::{FileType, Language, ProjectFile, survey, survey_to_depth},
    unpack::{Size, UnpackError, Unpacker},
};
use crate::{
    player::{Status, tree},
    process::Blame,
    support::text,
};

/// An archive in an archive in an archive.
const MOST_NESTING: usize = 3;

/// What one author handed in: at most one folder, and files, each with the name that it is to have.
#[derive(Default)]
pub(super) struct Pieces {
    pub folder: Option<PathBuf>,
    pub files: Vec<(PathBuf, String)>,
}

impl Pieces {
    /// A file, and the modules beside it that its source names.
    pub(super) fn of_file(path: &Path) -> Pieces {
        let named = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (path, name)
        };
        let mut files = vec![named(path.to_owned())];
        if let FileType::Source(language) = FileType::of(path) {
            let folder = Path::new(".").join(path).with_file_name("");
            let mut beside = survey_to_depth(&folder, 1);
            let mut users = Vec::from_iter(beside.extract_if(.., |file| path.ends_with(&file.path)));
            // In C and Rust, a second main is another program.
            let may_have_main = matches!(language, Language::Java | Language::Python);
            beside.retain(|file| match file.file_type {
                FileType::Source(other) => other == language && (may_have_main || !file.is_entry_point()),
                file_type => file_type == FileType::Header,
            });
            while let Some(user) = users.pop() {
                let used = Vec::from_iter(beside.extract_if(.., |file| user.mentions(&file.stem())));
                files.extend(used.iter().map(|file| named(folder.join(&file.path))));
                users.extend(used);
            }
        }
        Pieces { folder: None, files }
    }

    /// Whatever is wrong with the pieces becomes the submission's failure. An error is the machine's.
    pub(super) fn gather(&self, path: &Path, build: Build) -> Result<Entry> {
        let unpacked = temporary_folder()?;
        let folder = unpacked.path().join("files");
        let status = match self.copy_to(&folder).and_then(|()| unpack_archives(&folder)) {
            Ok(()) => Status::Ready,
            Err(error) if is_machines_fault(&error) => {
                return Err(error.context(format!("cannot unpack {}", text::escape_path(path))));
            }
            Err(error) => Status::failed(format!("cannot be unpacked: {error:#}")),
        };
        let mut submission = Entry::of_folder(&project_root(&folder), Some(build))?;
        submission.player.status = status;
        Ok(Entry { path: path.to_owned(), unpacked: Some(unpacked), ..submission })
    }

    fn copy_to(&self, folder: &Path) -> Result<()> {
        match &self.folder {
            Some(source) => tree::copy(source, folder)?,
            None => fs::create_dir(folder)?,
        }
        for (source, name) in &self.files {
            let copy = fs::copy(source, folder.join(name));
            copy.map_err(UnpackError::Io).with_context(|| text::escape(name))?;
        }
        Ok(())
    }
}

/// One player's folder: where it lies, unless `--build auto` has to unpack it.
pub(super) fn folder(folder: &Path, build: Option<Build>) -> Result<Entry> {
    if build != Some(Build::Auto) {
        return Entry::of_folder(folder, build);
    }
    if archives_to_unpack(&survey(folder)).next().is_some() {
        return Pieces { folder: Some(folder.to_owned()), files: Vec::new() }.gather(folder, Build::Auto);
    }
    Ok(Entry { path: folder.to_owned(), ..Entry::of_folder(&project_root(folder), Some(Build::Auto))? })
}

pub(super) fn temporary_folder() -> Result<Arc<TempDir>> {
    Ok(Arc::new(TempDir::with_prefix("kalah-unpacked-").context("cannot make a temporary folder")?))
}

fn is_machines_fault(error: &anyhow::Error) -> bool {
    match error.downcast_ref::<UnpackError>() {
        Some(error) => error.is_machines_fault(),
        None => Blame::of(error) == Blame::Machine,
    }
}

fn archives_to_unpack(files: &[ProjectFile]) -> impl Iterator<Item = &ProjectFile> {
    let is_needed = !entry_point::has_player(files);
    files.iter().filter(move |file| is_needed && file.file_type == FileType::Archive)
}

fn unpack_archives(folder: &Path) -> Result<()> {
    let mut unpacker = Unpacker::new(Size::OF_A_SUBMISSION);
    for _ in 0..MOST_NESTING {
        let files = survey(folder);
        for archive in archives_to_unpack(&files) {
            // A Makefile that was uploaded beside an archive expects the source beside it.
            let is_beside_build =
                files.iter().any(|file| file.file_type.is_build_file() && file.folder() == archive.folder());
            let into = folder
                .join(archive.folder())
                .join(if is_beside_build { "".into() } else { archive.stem() }.as_ref());
            let (path, name) = (folder.join(&archive.path), || text::escape(&archive.name()));
            let outcome = unpacker.unpack(&path, &into);
            if let Some(flaw) = unpacker.flaws.pop() {
                return Err(flaw.error).context(text::escape_path(&flaw.member)).with_context(name);
            }
            outcome.with_context(name)?;
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
