//! Gathers one author's files and archives into a folder that can be built.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{
    Build, Entry, PLAYER, PrivateFolder,
    layout::project_root,
    litter::is_tool_folder,
    survey::{FileType, ProjectFile, survey},
    unpack::{Flaw, Unpacker},
};
use crate::{
    player::{Status, tree},
    process::remove_folder,
    support::text,
};

/// An archive in an archive in an archive.
const MOST_NESTING: usize = 3;

/// What one author handed in: files and folders, each with the name that it is to have. What a folder without a name
/// holds goes at the top.
#[derive(Default)]
pub(super) struct Pieces(pub Vec<(PathBuf, String)>);

impl Pieces {
    /// Files under their own names.
    pub(super) fn of_files(files: impl IntoIterator<Item = PathBuf>) -> Pieces {
        let named = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (path, name)
        };
        Pieces(files.into_iter().map(named).collect())
    }

    pub(super) fn of(path: &Path) -> Pieces {
        if path.is_dir() {
            Pieces(vec![(path.to_owned(), String::new())])
        } else {
            Pieces::of_files([path.into()])
        }
    }

    /// Whatever is wrong with the pieces becomes the entry's status. An error is the machine's.
    pub(super) fn gather(&self, path: &Path, build: Build) -> Result<Entry> {
        let private = PrivateFolder::shared()?;
        let (folder, mut unpacker) = (private.add_folder()?, Unpacker::new());
        let cannot = || format!("cannot unpack {}", text::escape_path(path));
        let flaw = match self.0.iter().try_for_each(|(source, name)| unpacker.copy(source, &folder, name)) {
            Ok(()) => unpack_archives(&folder, &mut unpacker, &private).with_context(cannot)?,
            Err(flaw) => Some(unless_machines(flaw).with_context(cannot)?),
        };
        let mut entry = Entry::of_folder(&project_root(&folder), Some(build))?;
        entry.player.status = flaw.map_or(Status::Ready, |flaw| flaw.status());
        Ok(Entry { path: path.to_owned(), unpacked: Some(private), ..entry })
    }
}

/// One player's folder: where it lies, unless something has to be unpacked or left out.
pub(super) fn folder(folder: &Path, build: Option<Build>) -> Result<Entry> {
    if build == Some(Build::Auto) {
        if has_tool_folder(folder) || !archives_to_open(&survey(folder), 0).is_empty() {
            return Pieces::of(folder).gather(folder, Build::Auto);
        }
        return Ok(Entry { path: folder.to_owned(), ..Entry::of_folder(&project_root(folder), build)? });
    }
    // The user's own command may need a virtualenv, so that stays for as long as it fits.
    if (build.is_some() || folder.join(PLAYER).exists())
        && has_tool_folder(folder)
        && tree::list(folder).is_err()
    {
        return Pieces::of(folder).gather(folder, build.unwrap_or(Build::Command(Vec::new())));
    }
    Entry::of_folder(folder, build)
}

fn has_tool_folder(folder: &Path) -> bool {
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let mut folders =
        walk.filter_entry(|found| found.file_type().is_dir() && !tree::is_left_out(found.path()));
    folders.any(|found| found.is_ok_and(|found| is_tool_folder(found.path(), Path::exists)))
}

fn unless_machines(flaw: Flaw) -> Result<Flaw> {
    if flaw.error.is_machines_fault() { Err(flaw.into()) } else { Ok(flaw) }
}

/// Gives the flaw of an archive only if no code turns up elsewhere. Beside code it stays as the file that it is.
fn unpack_archives(folder: &Path, unpacker: &mut Unpacker, private: &PrivateFolder) -> Result<Option<Flaw>> {
    let (mut files, mut tried, mut flaws) = (survey(folder), HashSet::new(), Vec::new());
    for nesting in 0..MOST_NESTING {
        let mut archives = archives_to_open(&files, nesting);
        archives.retain(|archive| tried.insert(archive.path.clone()));
        if archives.is_empty() {
            break;
        }
        // Code is small, and must not find the room taken by data.
        archives.sort_by_cached_key(|archive| folder.join(&archive.path).metadata().map_or(0, |it| it.len()));
        let programs = program_names(&files);
        let build_files = files.iter().filter(|file| file.file_type.is_build_file());
        let build_folders: HashSet<&Path> = build_files.map(ProjectFile::folder).collect();
        for archive in archives {
            let (path, draft, before) = (folder.join(&archive.path), private.add_folder()?, *unpacker);
            match unpacker.unpack(&path, &draft) {
                Ok(()) if programs.is_empty() || holds_another_program(&draft, &programs) => {
                    // A Makefile that was uploaded beside an archive expects the source beside it.
                    let is_flat = programs.is_empty() && build_folders.contains(archive.folder());
                    fs::remove_file(&path)?;
                    let beside = folder.join(archive.folder());
                    let named = beside.join(&*archive.stem());
                    let is_taken = named.symlink_metadata().is_ok_and(|found| !found.is_dir());
                    merge(
                        &draft,
                        if is_flat {
                            &beside
                        } else if is_taken {
                            &path
                        } else {
                            &named
                        },
                    )?;
                }
                outcome => {
                    let flaw = outcome.err().map(|flaw| unless_machines(flaw.within(&archive.name())));
                    flaws.extend(flaw.transpose()?);
                    unpacker.forget_since(before);
                }
            }
            remove_folder(&draft)?;
        }
        files = survey(folder);
    }
    let has_code = files.iter().any(|file| file.file_type.is_source_or_program());
    Ok(flaws.into_iter().filter(|_| !has_code).min_by_key(|flaw| !flaw.is_ours()))
}

/// Once there is a program, archives are data, libraries or old versions. Only what was handed in directly beside it
/// may still be the player, with the program as its helper.
fn archives_to_open(files: &[ProjectFile], nesting: usize) -> Vec<&ProjectFile> {
    let programs = Vec::from_iter(files.iter().filter(|file| file.could_be_run()));
    let has_player = programs.iter().any(|file| file.stem() == PLAYER);
    let is_wanted =
        |file: &ProjectFile| programs.is_empty() || !has_player && nesting == 0 && file.depth() == 1;
    files.iter().filter(|file| file.file_type == FileType::Archive && is_wanted(file)).collect()
}

fn program_names(files: &[ProjectFile]) -> HashSet<String> {
    files.iter().filter(|file| file.could_be_run()).map(|file| file.name().into_owned()).collect()
}

/// One with a known name is another version of the same.
fn holds_another_program(folder: &Path, known: &HashSet<String>) -> bool {
    let names = program_names(&survey(folder));
    !names.is_empty() && names.is_disjoint(known)
}

/// Moves `from` to `to`. What is there already stays, and no link is followed.
fn merge(from: &Path, to: &Path) -> io::Result<()> {
    match to.symlink_metadata() {
        Err(_) => fs::rename(from, to),
        Ok(found) if found.is_dir() && from.symlink_metadata()?.is_dir() => {
            let names: Vec<_> =
                fs::read_dir(from)?.map(|inner| Ok(inner?.file_name())).collect::<io::Result<_>>()?;
            names.iter().try_for_each(|name| merge(&from.join(name), &to.join(name)))
        }
        Ok(_) => Ok(()),
    }
}
