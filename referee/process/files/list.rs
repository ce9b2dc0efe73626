//! Which files lie under a folder. Links are kept and never followed, since they could lead to anyone's files.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs::{self, File, Metadata},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::process::error::CopyError;

const MOST_MIB: u64 = 256;
const MOST_FILES: usize = 20_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum FileKind {
    Folder,
    /// `make` needs the time.
    File {
        bytes: u64,
        is_executable: bool,
        modified: SystemTime,
    },
    Link(OsString),
}

/// Files by path, each folder before its contents.
#[derive(Default)]
pub(crate) struct FileList {
    files: BTreeMap<PathBuf, FileKind>,
    bytes: u64,
    /// Otherwise a file that has gone or may not be read is passed over, as the program could not read it either.
    is_strict: bool,
}

impl FileList {
    /// An empty list, for which a file that cannot be read is an error.
    pub(crate) fn strict() -> FileList {
        FileList { is_strict: true, ..FileList::default() }
    }

    /// Adds a file, or a folder with all in it that is not left out. `root` itself may be a link to either.
    pub(crate) fn with(
        mut self,
        root: &Path,
        is_left_out: impl Fn(&Path, bool) -> bool,
    ) -> Result<FileList, CopyError> {
        let unreadable = |error| CopyError::Read(root.to_owned(), error);
        let kind = root.metadata().and_then(|found| describe(root, &found)).map_err(unreadable)?;
        kind.map_or(Ok(()), |kind| self.insert(root, root.to_owned(), kind))?;
        let walk = WalkDir::new(root).min_depth(1).into_iter();
        for found in walk.filter_entry(|found| !is_left_out(found.path(), found.file_type().is_dir())) {
            let (path, kind) = match found.map(walkdir::DirEntry::into_path) {
                Ok(path) => (path.clone(), path.symlink_metadata().and_then(|found| describe(&path, &found))),
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    (path, Err(error.into_io_error().unwrap_or(io::ErrorKind::Other.into())))
                }
            };
            if let Some(kind) = self.excuse(&path, kind)?.flatten() {
                self.insert(root, path, kind)?;
            }
        }
        Ok(self)
    }

    fn insert(&mut self, root: &Path, path: PathBuf, kind: FileKind) -> Result<(), CopyError> {
        let size = |kind: &FileKind| if let FileKind::File { bytes, .. } = kind { *bytes } else { 0 };
        self.bytes += size(&kind);
        self.bytes -= self.files.insert(path, kind).as_ref().map_or(0, size);
        // The root is not counted among its own files.
        if self.bytes > MOST_MIB << 20 || self.files.len() > MOST_FILES + 1 {
            return Err(CopyError::TooBig {
                folder: root.to_owned(),
                most_mib: MOST_MIB,
                most_files: MOST_FILES,
            });
        }
        Ok(())
    }

    fn excuse<T>(&self, path: &Path, outcome: io::Result<T>) -> Result<Option<T>, CopyError> {
        use io::ErrorKind::{NotFound, PermissionDenied};
        match outcome {
            Err(error) if !self.is_strict && matches!(error.kind(), NotFound | PermissionDenied) => Ok(None),
            outcome => outcome.map(Some).map_err(|error| CopyError::Read(path.to_owned(), error)),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&PathBuf, &FileKind)> {
        self.files.iter()
    }

    /// The most room that a copy takes, with a page for each file's last bytes.
    pub(crate) fn room(&self) -> u64 {
        self.bytes + 4096 * self.files.len() as u64
    }

    /// Hands each entry to `write`, a file with its contents, and tells a failure to read from one to write.
    pub(super) fn write_each(
        &self,
        mut write: impl FnMut(&Path, &FileKind, Option<&File>) -> io::Result<()>,
    ) -> Result<(), CopyError> {
        for (path, kind) in &self.files {
            let is_file = matches!(kind, FileKind::File { .. });
            let Some(file) = self.excuse(path, is_file.then(|| File::open(path)).transpose())? else {
                continue;
            };
            if let Err(error) = write(path, kind, file.as_ref()) {
                // One call both reads and writes, so only reading on shows which of the two failed.
                return Err(match file.map(|mut file| io::copy(&mut file, &mut io::sink())) {
                    Some(Err(error)) => CopyError::Read(path.clone(), error),
                    _ => CopyError::Write(path.clone(), error),
                });
            }
        }
        Ok(())
    }
}

/// None for a socket, a pipe or a device, which stay behind.
fn describe(path: &Path, found: &Metadata) -> io::Result<Option<FileKind>> {
    Ok(if found.is_file() {
        let is_executable = found.mode() & 0o111 != 0;
        Some(FileKind::File {
            bytes: found.len(),
            is_executable,
            modified: found.modified()?.max(SystemTime::UNIX_EPOCH),
        })
    } else if found.is_symlink() {
        Some(FileKind::Link(fs::read_link(path)?.into()))
    } else {
        found.is_dir().then_some(FileKind::Folder)
    })
}
