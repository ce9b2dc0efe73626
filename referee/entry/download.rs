//! Sorts the files of a course site's download by student.

use std::{
    collections::BTreeMap,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    gather::Pieces,
    sites::{self, GRADESCOPE_METADATA},
    survey::FileType,
};
use crate::{
    player::{Site, Student},
    support::encoding,
};

/// What a student or a group uploaded.
#[derive(Default)]
pub(super) struct Upload {
    pub pieces: Pieces,
    /// Every file and folder of the download that is theirs.
    pub paths: Vec<PathBuf>,
}

/// An upload with its authors.
type Authored = (Vec<Student>, Upload);
/// A file of the download, and the name that its author gave it.
type NamedFile = (PathBuf, String);

/// None unless `paths`, the contents of `folder`, are a download.
pub(super) fn uploads(folder: &Path, paths: &[PathBuf]) -> Result<Option<Vec<Authored>>> {
    let metadata = folder.join(GRADESCOPE_METADATA);
    if metadata.is_file() {
        let upload = |(name, students): (String, Vec<Student>)| {
            // A name is only looked for among the folder's own, so it cannot lead elsewhere.
            let path = paths.iter().find(|path| path.file_name() == Some(name.as_ref()));
            let pieces = match path {
                Some(file) if !file.is_dir() => Pieces::of_file(file),
                folder => Pieces { folder: folder.cloned(), files: Vec::new() },
            };
            (students, Upload { pieces, paths: Vec::from_iter(path.cloned()) })
        };
        return Ok(Some(sites::gradescope_authors(&metadata)?.into_iter().map(upload).collect()));
    }
    let owned = Vec::from_iter(
        paths.iter().filter_map(|path| Some((path, sites::owner(&path.file_name()?.to_string_lossy())?))),
    );
    // Canvas's form has no word of its own, and programs such as `search_6_4_fast` fit it too.
    let is_own_program = |path: &Path| {
        path.extension().is_none()
            && path.metadata().is_ok_and(|facts| facts.permissions().mode() & 0o111 != 0)
    };
    let is_clear =
        owned.iter().any(|(path, (student, _))| student.site == Site::Moodle || !is_own_program(path));
    if !is_clear || 2 * owned.len() < paths.len() {
        return Ok(None);
    }
    let mut uploads: BTreeMap<Student, Upload> = BTreeMap::new();
    for (path, (student, name)) in owned {
        let upload = uploads.entry(student).or_default();
        upload.paths.push(path.clone());
        if name.is_empty() {
            // Moodle's folder of files sorts before that of typed text.
            upload.pieces.folder.get_or_insert_with(|| path.clone());
        } else {
            upload.pieces.files.push((path.clone(), name));
        }
    }
    for (_, upload) in uploads.iter_mut().filter(|(student, _)| student.site == Site::Canvas) {
        undo_resubmissions(&mut upload.pieces.files);
    }
    Ok(Some(uploads.into_iter().map(|(student, upload)| (vec![student], upload)).collect()))
}

/// Gives `player-1.c` back its name, in the place of any `player.c`. A name that the author's own code uses is
/// meant, and so are `part-1.c` and `part-2.c` with no `part.c`.
fn undo_resubmissions(files: &mut Vec<NamedFile>) {
    let texts = files.iter().filter(|(_, name)| FileType::of(Path::new(&plain_name(name))).is_text());
    let texts =
        Vec::from_iter(texts.filter_map(|(path, name)| Some((name.clone(), encoding::read(path, 4).ok()?))));
    let mut versions: BTreeMap<String, Vec<(u8, NamedFile)>> = BTreeMap::new();
    for (path, name) in files.drain(..) {
        let stem = name.split('.').next().unwrap_or_default();
        let is_meant = texts.iter().any(|(other, text)| *other != name && text.contains(stem));
        let (plain, number) = sites::resubmission(&name).filter(|_| !is_meant).unwrap_or((name.clone(), 0));
        versions.entry(plain).or_default().push((number, (path, name)));
    }
    for (plain, mut versions) in versions {
        versions.sort();
        match &versions[..] {
            [(_, (latest, _))] | [(0, _), .., (_, (latest, _))] => files.push((latest.clone(), plain)),
            _ => files.extend(versions.into_iter().map(|(_, file)| file)),
        }
    }
}

fn plain_name(name: &str) -> String {
    sites::resubmission(name).map_or(name.to_owned(), |(plain, _)| plain)
}
