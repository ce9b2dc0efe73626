//! Unpacks zip and tar archives that cannot be trusted.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    os::unix::fs::{OpenOptionsExt, symlink},
    path::{Component, Path, PathBuf},
};

use flate2::bufread::MultiGzDecoder;
use zip::{ZipArchive, result::ZipError};

use super::survey::is_litter;
use crate::support::text;

#[derive(Debug, thiserror::Error)]
pub(super) enum UnpackError {
    #[error("its path leads out of the archive's folder")]
    Escapes,
    #[error("it unpacks to more than {} MiB or {} files", .0.bytes >> 20, .0.files)]
    TooBig(Size),
    #[error("it is not a zip, tar or tar.gz archive")]
    UnknownFormat,
    #[error(transparent)]
    Zip(#[from] ZipError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl UnpackError {
    pub(super) fn is_machines_fault(&self) -> bool {
        use io::ErrorKind::{FileTooLarge, OutOfMemory, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let (UnpackError::Io(error) | UnpackError::Zip(ZipError::Io(error))) = self else { return false };
        matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge | ReadOnlyFilesystem | OutOfMemory)
            || matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::EIO))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    bytes: u64,
    files: u64,
}

impl Size {
    pub(super) const OF_A_SUBMISSION: Size = Size { bytes: 256 << 20, files: 20_000 };
    pub(super) const OF_A_CLASS: Size = Size { bytes: 8 << 30, files: 1_000_000 };

    fn add_file(&mut self, bytes: u64, limit: Size) -> Result<(), UnpackError> {
        *self = Size { bytes: self.bytes.saturating_add(bytes), files: self.files + 1 };
        if self.bytes > limit.bytes || self.files > limit.files {
            Err(UnpackError::TooBig(limit))
        } else {
            Ok(())
        }
    }
}

/// A member that could not be unpacked.
#[derive(Debug, thiserror::Error)]
#[error("{}: {error}", text::escape_path(member))]
pub(super) struct Flaw {
    /// As the archive has it.
    pub member: PathBuf,
    /// Where it would be, as far as that is inside the folder.
    pub path: PathBuf,
    pub error: UnpackError,
}

enum Member<'a> {
    Folder,
    File { size: u64, is_executable: bool, contents: &'a mut dyn Read },
    Symlink(PathBuf),
    HardLink(PathBuf),
    Unreadable(ZipError),
}

/// Unpacks archives up to one limit for them all.
pub(super) struct Unpacker {
    limit: Size,
    total: Size,
    /// By the first two parts of a path, which in a download are one student's.
    shares: HashMap<PathBuf, Size>,
    pub flaws: Vec<Flaw>,
}

impl Unpacker {
    pub(super) fn new(limit: Size) -> Unpacker {
        Unpacker { limit, total: Size::default(), shares: HashMap::new(), flaws: Vec::new() }
    }

    /// The format goes by the contents, since people rename archives.
    pub(super) fn unpack(&mut self, archive: &Path, into: &Path) -> Result<(), UnpackError> {
        let mut file = BufReader::new(File::open(archive)?);
        match file.fill_buf()? {
            [b'P', b'K', ..] => self.unzip(ZipArchive::new(file)?, into),
            [0x1f, 0x8b, ..] => self.untar(MultiGzDecoder::new(file), into),
            start if start.get(257..262) == Some(b"ustar") => self.untar(file, into),
            _ => Err(UnpackError::UnknownFormat),
        }
    }

    fn unzip(&mut self, mut archive: ZipArchive<BufReader<File>>, into: &Path) -> Result<(), UnpackError> {
        for index in 0..archive.len() {
            // Windows PowerShell writes its own separator.
            let name = archive.name_for_index(index).transpose()?.unwrap_or_default().replace('\\', "/");
            let (mut file, mut target) = (archive.by_index(index), String::new());
            let member = match file {
                _ if name.ends_with('/') => Member::Folder,
                Err(error) => Member::Unreadable(error),
                Ok(ref mut file) if file.is_symlink() => {
                    file.take(4096).read_to_string(&mut target)?;
                    Member::Symlink(target.into())
                }
                Ok(ref mut file) => {
                    let is_executable = file.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
                    Member::File { size: file.size(), is_executable, contents: file }
                }
            };
            self.add(Path::new(&name), member, into)?;
        }
        Ok(())
    }

    fn untar(&mut self, archive: impl Read, into: &Path) -> Result<(), UnpackError> {
        // What is passed over must still be decompressed, so that has a limit too.
        for entry in tar::Archive::new(archive.take(4 * self.limit.bytes)).entries()? {
            let mut entry = entry?;
            let (name, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
            let member = match entry.link_name()?.map(PathBuf::from) {
                Some(target) if kind.is_symlink() => Member::Symlink(target),
                Some(target) if kind.is_hard_link() => Member::HardLink(target),
                _ if kind.is_dir() => Member::Folder,
                _ if kind.is_file() || kind.is_gnu_sparse() => {
                    let is_executable = entry.header().mode()? & 0o111 != 0;
                    Member::File { size: entry.size(), is_executable, contents: &mut entry }
                }
                _ => continue,
            };
            self.add(&name, member, into)?;
        }
        Ok(())
    }

    fn add(&mut self, name: &Path, member: Member, into: &Path) -> Result<(), UnpackError> {
        let parts = || name.components().filter(|part| *part != Component::CurDir);
        let inside: PathBuf = parts().take_while(|part| matches!(part, Component::Normal(_))).collect();
        let (path, share) = (into.join(&inside), into.join(PathBuf::from_iter(inside.iter().take(2))));
        let is_spoiled = self.flaws.last().is_some_and(|flaw| flaw.path.starts_with(&share));
        if inside.iter().any(is_litter) || is_spoiled && share != into {
            return Ok(());
        }
        let size = if let Member::File { size, .. } = member { size } else { 0 };
        let fits = self.shares.entry(share).or_default().add_file(size, Size::OF_A_SUBMISSION);
        self.total.add_file(if fits.is_ok() { size } else { 0 }, self.limit)?;
        match fits.and_then(|()| write(into, name, member)) {
            Err(error) if error.is_machines_fault() => return Err(error),
            Err(error) => {
                // Its owner is found by this path. If that cannot be made, the flaw is listed by itself.
                let _ = place(into, &inside.join("_"));
                self.flaws.push(Flaw { member: name.to_owned(), path, error });
            }
            Ok(()) => {}
        }
        Ok(())
    }
}

fn write(into: &Path, name: &Path, member: Member) -> Result<(), UnpackError> {
    let path = place(into, name)?;
    if path.symlink_metadata().is_ok_and(|old| !old.is_dir()) {
        fs::remove_file(&path)?;
    }
    match member {
        Member::Folder => fs::create_dir_all(path)?,
        Member::Symlink(target) => symlink(target, path)?,
        Member::HardLink(target) => fs::hard_link(place(into, &target)?, path)?,
        Member::Unreadable(error) => return Err(error.into()),
        Member::File { size, is_executable, contents } => {
            let mode = if is_executable { 0o755 } else { 0o644 };
            let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
            // Reading to the end is what checks a zip's checksum.
            if io::copy(&mut contents.take(size + 1), &mut file)? != size {
                return Err(io::Error::other("its size is not what the archive says").into());
            }
        }
    }
    Ok(())
}

/// Makes the folders above `name`, and gives its path. No link is followed on the way.
fn place(into: &Path, name: &Path) -> Result<PathBuf, UnpackError> {
    let mut path = into.to_owned();
    for part in name.components().filter(|part| *part != Component::CurDir) {
        if path.is_symlink() || !matches!(part, Component::Normal(_)) {
            return Err(UnpackError::Escapes);
        }
        fs::create_dir_all(&path)?;
        path.push(part);
    }
    Ok(path)
}
