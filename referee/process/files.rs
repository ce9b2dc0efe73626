//! Lists, copies and removes a program's files: the one way for private copies, the sandbox and builds.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs::{self, File, Metadata, Permissions},
    io::{self, Read},
    os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, symlink},
    path::{Component, Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{blame::CopyError, wire::Channel};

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

/// Files by path, each folder before its contents. Links are kept and never followed, since they could lead to
/// anyone's files.
#[derive(Default)]
pub(crate) struct FileList {
    files: BTreeMap<PathBuf, FileKind>,
    /// What was added, each with all in it.
    pub(super) roots: Vec<PathBuf>,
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
        self.roots.push(root.to_owned());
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
    pub(super) fn room(&self) -> u64 {
        self.bytes + 4096 * self.files.len() as u64
    }

    /// Hands each entry to `write`, a file with its contents, and tells a failure to read from one to write.
    fn write_each(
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

/// Replaces the folder `copy` by the `files`, which were listed under `source`.
pub(crate) fn copy_folder(files: &FileList, source: &Path, copy: &Path) -> Result<(), CopyError> {
    remove_folder(copy).map_err(|error| CopyError::Write(source.to_owned(), error))?;
    files.write_each(|path, kind, contents| {
        write(&copy.join(path.strip_prefix(source).map_err(io::Error::other)?), kind, contents)
    })
}

/// Whatever its mode was, a copy can be read and written by its owner.
fn write(target: &Path, kind: &FileKind, contents: Option<impl Read>) -> io::Result<()> {
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    match *kind {
        FileKind::Folder => fs::create_dir_all(target),
        FileKind::Link(ref to) => symlink(to, target),
        FileKind::File { bytes, is_executable, modified } => {
            let mode = if is_executable { 0o755 } else { 0o644 };
            let mut file = File::options().write(true).create_new(true).mode(mode).open(target)?;
            contents.map(|contents| io::copy(&mut contents.take(bytes), &mut file)).transpose()?;
            file.set_modified(modified)
        }
    }
}

/// Sends files as they lie under `root`, so that neither end of a socket needs to see the other's folders. Each has a
/// frame, which its bytes follow. An empty frame ends the archive.
pub(super) fn send(files: &FileList, root: &Path, channel: &Channel) -> Result<(), CopyError> {
    let from_root = |path: &Path| -> OsString {
        path.strip_prefix(root).map_or(path.into(), |rest| Path::new("/").join(rest).into())
    };
    files.write_each(|path, kind, contents| {
        let kind = &match kind {
            FileKind::Link(to) if root != "/" => FileKind::Link(from_root(to.as_ref())),
            kind => kind.clone(),
        };
        channel.send(&Some((from_root(path), kind)), &[])?;
        if let (FileKind::File { bytes, .. }, Some(file)) = (kind, contents) {
            // A file that has shrunk since it was listed is padded, to keep the frames in step.
            let sent = io::copy(&mut file.take(*bytes), &mut &channel.0)?;
            io::copy(&mut io::repeat(0).take(bytes - sent), &mut &channel.0)?;
        }
        Ok(())
    })?;
    channel.send(&None::<()>, &[]).map_err(|error| CopyError::Write("its files".into(), error))
}

/// Writes an archive under `root`, and gives its size. All its paths must start with `within`.
pub(super) fn receive(channel: &Channel, root: &Path, within: &Path) -> io::Result<u64> {
    let (mut total, mut last_link) = (0, None::<PathBuf>);
    while let (Some((path, kind)), _) = channel.receive::<Option<(OsString, FileKind)>>()? {
        let path = PathBuf::from(path);
        if !path.starts_with(within) || path.components().any(|part| part == Component::ParentDir) {
            return Err(io::Error::other(format!("{} is outside the copy", path.display())));
        }
        let bytes = if let FileKind::File { bytes, .. } = kind { bytes } else { 0 };
        // Nothing is written through a link, which could lead anywhere. Its contents would come straight after it.
        let is_through_link = last_link.as_ref().is_some_and(|link| path.starts_with(link));
        let target = under(root, &path);
        // The sandbox may show the original already, in a folder that is read-only.
        if is_through_link || target.symlink_metadata().is_ok() {
            io::copy(&mut (&channel.0).take(bytes), &mut io::sink())?;
            continue;
        }
        write(&target, &kind, Some(&channel.0))?;
        total += bytes;
        if matches!(kind, FileKind::Link(_)) {
            last_link = Some(path);
        }
    }
    Ok(total)
}

/// `path`, which is absolute, as it lies in a copy of the file system that starts at `root`.
pub(super) fn under(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// Removes `root`, if it is there, even when parts of it are locked or nested deeper than a path can say.
pub(crate) fn remove_folder(root: &Path) -> io::Result<()> {
    match root.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Ok(found) if !found.is_dir() => return fs::remove_file(root),
        found => found?,
    };
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    unlock(root)?;
    // Each inner folder is first moved up into the root, so that no path grows long.
    let mut waiting = vec![root.to_owned()];
    while let Some(folder) = waiting.pop() {
        for inner in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if inner.file_type()?.is_dir() {
                let moved = root.join(format!("{:032x}", fastrand::u128(..)));
                unlock(&inner.path()).and_then(|()| fs::rename(inner.path(), &moved))?;
                waiting.push(moved);
            }
        }
    }
    fs::remove_dir_all(root)
}
