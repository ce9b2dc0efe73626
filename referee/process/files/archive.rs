//! Files sent over a supervisor's socket, so that neither end needs to see the other's folders. Each has a frame,
//! which its bytes follow. An empty frame ends the archive.

use std::{
    ffi::OsString,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use super::{
    copy,
    list::{FileKind, FileList},
};
use crate::process::{error::CopyError, wire::Channel};

pub(in crate::process) fn send(files: &FileList, channel: &Channel) -> Result<(), CopyError> {
    files.write_each(|path, kind, contents| {
        channel.send(&Some((path.as_os_str(), kind)), &[])?;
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
pub(in crate::process) fn receive(channel: &Channel, root: &Path, within: &Path) -> io::Result<u64> {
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
        copy::write(&target, &kind, Some(&channel.0))?;
        total += bytes;
        if matches!(kind, FileKind::Link(_)) {
            last_link = Some(path);
        }
    }
    Ok(total)
}

/// `path`, which is absolute, as it lies in a copy of the file system that starts at `root`.
pub(in crate::process) fn under(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}
