//! Sorts the files of a course site's download by student and attempt.

use std::{
    collections::{BTreeMap, HashMap},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    gather::Pieces,
    sites::{self, Owner, gradescope},
};
use crate::player::{Site, Student};

/// Brightspace's table of comments.
const INDEX: &str = "index.html";

/// What a student or a group handed in at once.
pub(super) struct Upload {
    pub students: Vec<Student>,
    pub pieces: Pieces,
    /// Every file and folder of the download that is a part of it.
    pub paths: Vec<PathBuf>,
    /// Greater for a later one. It is empty where the site does not tell.
    pub time: Vec<u64>,
    /// Whether its author has others, and there is no telling which came last.
    pub is_unordered: bool,
}

/// Whether the site put it there for its own ends.
pub(super) fn is_sites_own(path: &Path) -> bool {
    path.ends_with(gradescope::METADATA) || path.ends_with(INDEX)
}

/// Empty unless `paths`, the contents of `folder`, are a download.
pub(super) fn uploads(folder: &Path, paths: &[PathBuf]) -> Result<Vec<Upload>> {
    if folder.join(gradescope::METADATA).is_file() {
        return from_gradescope(folder, paths);
    }
    let mut owned = sites::owners(paths);
    // Canvas's form has no word of its own, and programs such as `search_6_4_fast` fit it too. So may a log with the
    // time in its name fit that of Blackboard's receipts.
    let is_own_program = |path: &Path| {
        path.extension().is_none()
            && path.metadata().is_ok_and(|facts| facts.permissions().mode() & 0o111 != 0)
    };
    let is_clear = |(path, owner): &(PathBuf, Owner)| match owner.student.site {
        Site::Canvas => !is_own_program(path),
        Site::Blackboard => !owner.is_note || !owner.student.name.is_empty(),
        _ => true,
    };
    if !owned.iter().any(is_clear)
        || 2 * owned.len() < paths.iter().filter(|path| !is_sites_own(path)).count()
    {
        return Ok(Vec::new());
    }
    owned.sort_by(|(_, a), (_, b)| a.time.cmp(&b.time));
    let mut attempts: BTreeMap<String, Vec<(PathBuf, Owner)>> = BTreeMap::new();
    for (path, owner) in owned {
        attempts.entry(owner.attempt_key()).or_default().push((path, owner));
    }
    let mut uploads = Vec::from_iter(attempts.into_values().map(upload));
    let is_one_authors = |a: &Upload, b: &Upload| a.students[0].is_same(&b.students[0]);
    for own in uploads.chunk_by_mut(is_one_authors) {
        let is_unordered = own.len() > 1 && own.iter().any(|upload| upload.time.is_empty());
        own.iter_mut().for_each(|upload| upload.is_unordered = is_unordered);
    }
    uploads.sort_by(|a, b| a.students.cmp(&b.students));
    Ok(uploads)
}

/// From the parts of one attempt, the latest last.
fn upload(parts: Vec<(PathBuf, Owner)>) -> Upload {
    let Owner { student, time, .. } = parts[parts.len() - 1].1.clone();
    let has_files = parts.iter().any(|(_, owner)| !owner.is_note);
    let wanted = parts.iter().filter(|(_, owner)| !(has_files && owner.is_note));
    let mut files = Vec::from_iter(wanted.map(|(path, owner)| (path.clone(), owner.file.clone())));
    if student.site == Site::Canvas {
        sites::undo_renames(&mut files);
    }
    let paths = parts.into_iter().map(|(path, _)| path).collect();
    Upload { students: vec![student], pieces: Pieces(files), paths, time, is_unordered: false }
}

fn from_gradescope(folder: &Path, paths: &[PathBuf]) -> Result<Vec<Upload>> {
    // A name is only looked for among the folder's own, so it cannot lead elsewhere.
    let by_name: HashMap<_, _> = paths.iter().map(|path| (path.file_name(), path)).collect();
    let upload = |(name, students): (String, Vec<Student>)| {
        let path = by_name.get(&Some(name.as_ref())).copied();
        // Submissions are numbered as they come.
        let time = Vec::from_iter(name.rsplit('_').next().and_then(|number| number.parse().ok()));
        let pieces = path.map(|path| Pieces::of(path)).unwrap_or_default();
        Upload { students, pieces, paths: Vec::from_iter(path.cloned()), time, is_unordered: false }
    };
    Ok(gradescope::authors(&folder.join(gradescope::METADATA))?.into_iter().map(upload).collect())
}
