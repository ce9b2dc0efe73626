//! Writes listed files. Whatever their modes were, a copy can be read and written by its owner.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::{OpenOptionsExt, symlink},
    path::Path,
};

use super::{
    list::{FileKind, FileList},
    remove::remove_folder,
};
use crate::process::error::CopyError;

/// Replaces the folder `copy` by the `files`, which were listed under `source`.
pub(crate) fn copy_folder(files: &FileList, source: &Path, copy: &Path) -> Result<(), CopyError> {
    remove_folder(copy).map_err(|error| CopyError::Write(source.to_owned(), error))?;
    files.write_each(|path, kind, contents| {
        write(&copy.join(path.strip_prefix(source).map_err(io::Error::other)?), kind, contents)
    })
}

pub(super) fn write(target: &Path, kind: &FileKind, contents: Option<impl Read>) -> io::Result<()> {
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
