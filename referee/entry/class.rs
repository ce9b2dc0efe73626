//! The entries in a folder or an archive. Whatever else is in it is listed with the reason.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    Build, Entry, Intake, PrivateFolder,
    download::{self, Upload},
    gather::{self, Pieces},
    layout::{Contents, is_executable, is_one_player},
    loose,
    survey::FileType,
    unpack::{Flaw, unpack_class},
};
use crate::{
    player::Status,
    process::remove_folder,
    support::{text, usage::Usage},
};

/// A folder of entries, as it lies or as it was unpacked.
struct Class {
    contents: Contents,
    build: Option<Build>,
    /// If it was unpacked, what could not be, by its path.
    flaws: Option<BTreeMap<PathBuf, Flaw>>,
    found: Intake,
}

/// A folder that is one player's gives that one. Among other players, less is needed for that than `is_alone`.
pub(super) fn in_folder(path: &Path, build: Option<Build>, is_alone: bool) -> Result<Intake> {
    let contents = Contents::past_wrappers(path)?;
    let uploads = download::uploads(&contents.folder, &contents.paths)?;
    let contents = if uploads.is_empty() { Contents::of(path)? } else { contents };
    if uploads.is_empty() && is_one_player(&contents, build.as_ref(), is_alone) {
        return Ok(gather::folder(path, build)?.into());
    }
    Class { contents, build, flaws: None, found: Intake::default() }.sort(uploads)
}

pub(super) fn in_archive(archive: &Path, build: Option<Build>) -> Result<Intake> {
    let (private, cannot) =
        (PrivateFolder::shared()?, format!("cannot unpack {}", text::escape_path(archive)));
    let unpacked = private.add_folder()?;
    let flaws = match unpack_class(archive, &unpacked).map_err(Flaw::from) {
        Err(flaw) if flaw.error.is_machines_fault() => return Err(flaw).context(cannot),
        outcome => outcome.context(Usage::new(cannot))?,
    };
    let (mut contents, build) = (Contents::past_wrappers(&unpacked)?, build.unwrap_or(Build::Auto));
    // It could lead to anyone's files.
    contents.pass_over(|path| path.is_symlink().then_some("is a link"));
    let uploads = download::uploads(&contents.folder, &contents.paths)?;
    if uploads.is_empty() && is_one_player(&contents, Some(&build), true) {
        remove_folder(&unpacked)?;
        return Ok(Pieces::of(archive).gather(archive, build)?.into());
    }
    let folder = contents.folder.clone();
    let mut found =
        Class { contents, build: Some(build), flaws: Some(flaws), found: Intake::default() }.sort(uploads)?;
    let shown = |path: &Path| {
        archive.join(path.strip_prefix(&folder).or(path.strip_prefix(&unpacked)).unwrap_or(path))
    };
    for entry in &mut found.entries {
        (entry.path, entry.unpacked) = (shown(&entry.path), Some(private.clone()));
    }
    for left_out in &mut found.left_out {
        left_out.name = shown(Path::new(&left_out.name)).to_string_lossy().into_owned();
    }
    Ok(found)
}

impl Class {
    fn sort(mut self, uploads: Vec<Upload>) -> Result<Intake> {
        if !uploads.is_empty() {
            let claimed: HashSet<&PathBuf> = uploads.iter().flat_map(|upload| &upload.paths).collect();
            self.contents.paths.retain(|path| !claimed.contains(path) && !download::is_sites_own(path));
            // The download itself may still lie beside what was unpacked from it.
            self.contents
                .pass_over(|path| (FileType::of(path) == FileType::Archive).then_some("is no student's"));
        }
        uploads.into_iter().try_for_each(|upload| self.add_upload(upload))?;

        let compiled = self.contents.paths.iter().filter(|path| FileType::of(path).is_compiled_source());
        let compiled: HashSet<PathBuf> = compiled.map(|source| source.with_extension("")).collect();
        let builds = self.builds_loose_files();
        let flaws = &self.flaws;
        let has_flaw = |path: &Path| flaws.as_ref().is_some_and(|flaws| flaws.contains_key(path));
        self.contents.pass_over(|path| {
            why_left_out(path, builds, compiled.contains(path)).filter(|_| !has_flaw(path))
        });
        for path in std::mem::take(&mut self.contents.paths) {
            self.add(self.member(&path)?, &[path]);
        }
        for (path, reason) in &self.contents.passed_over {
            self.found.leave_out(path, *reason);
        }
        for (path, flaw) in self.flaws.into_iter().flatten() {
            self.found.leave_out(&path, format!("cannot be unpacked: {flaw}"));
        }
        Ok(self.found)
    }

    fn add_upload(&mut self, Upload { students, pieces, paths, time, is_unordered }: Upload) -> Result<()> {
        let path = paths.last().unwrap_or(&self.contents.folder);
        let mut entry = Entry { time, ..pieces.gather(path, self.build.clone().unwrap_or(Build::Auto))? };
        entry.set_students(students);
        if is_unordered {
            entry.player.status = Status::held(
                "has several attempts, whose dates the referee cannot put in order",
                "Unpack the download, and keep only the attempt that counts.",
            );
        }
        self.add(entry, &paths);
        Ok(())
    }

    /// It cannot play unless all its `paths` were unpacked whole.
    fn add(&mut self, mut entry: Entry, paths: &[PathBuf]) {
        for flaws in self.flaws.iter_mut() {
            for path in paths {
                let inside = flaws.range(path.clone()..).map(|(flawed, _)| flawed.clone());
                for flawed in Vec::from_iter(inside.take_while(|flawed| flawed.starts_with(path))) {
                    entry.player.status =
                        flaws.remove(&flawed).map_or(entry.player.status, |flaw| flaw.status());
                }
            }
        }
        self.found.entries.push(Entry { is_in_class: true, ..entry });
    }

    /// Whether loose source and programs are gathered and built. What was unpacked cannot play where it lies.
    fn builds_loose_files(&self) -> bool {
        self.build == Some(Build::Auto) || self.flaws.is_some()
    }

    fn member(&self, path: &Path) -> Result<Entry> {
        match FileType::of(path) {
            _ if path.is_dir() => gather::folder(path, self.build.clone()),
            FileType::Archive => Pieces::of(path).gather(path, self.build.clone().unwrap_or(Build::Auto)),
            _ if self.builds_loose_files() => loose::entry(path, Build::Auto, |_| true),
            _ => Entry::of_executable(path),
        }
    }
}

/// `builds` is whether loose files are built.
fn why_left_out(path: &Path, builds: bool, has_source: bool) -> Option<&'static str> {
    Some(match FileType::of(path) {
        _ if path.file_name()?.to_str().is_none() => "has a name that is not UTF-8",
        _ if path.is_dir() => return None,
        _ if !path.is_file() => "is neither a file nor a folder",
        FileType::Archive => return None,
        FileType::Binary if builds && has_source => "was compiled from the source beside it",
        file_type if builds && (file_type.is_source_or_program() || file_type == FileType::ForeignBinary) => {
            return None;
        }
        _ if is_executable(path) && !builds => return None,
        FileType::Source(_) | FileType::Jar => "needs --build auto",
        FileType::Script | FileType::Binary => "has no execute bit (see --build auto)",
        FileType::ForeignBinary => "was compiled for another system",
        _ => "is no program",
    })
}
