//! The one way to replace a file: whatever happens, it has either its old contents or the new.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

/// Replaces the file at `path` by `contents`; see [`write_with`]. Where the folder may not be changed, the
/// file is written directly. That would not do for a file which others map.
pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    match write_with(path, |file| file.write_all(contents)) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => fs::write(path, contents),
        written => written,
    }
}

/// Replaces the file at `path` by what `fill` writes, and returns once that is on the disk.
///
/// The file keeps its mode, and a link to it stays a link. Where the file system has unnamed files, not even a
/// kill leaves a draft. A pipe or a device is written directly.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let target = if path.is_file() { path.canonicalize()? } else { path.to_owned() };
    if target.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return fill(&mut File::create(path)?);
    }
    let mut draft = AtomicWriteFile::open(&target)?;
    fill(draft.as_file_mut()).and_then(|()| draft.commit())
}

#[cfg(test)]
mod tests {
    use std::{
        fs::Permissions,
        os::unix::fs::{FileTypeExt, PermissionsExt, symlink},
    };

    use super::*;

    #[test]
    fn the_mode_and_a_link_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("marks"), folder.path().join("link"));
        write(&file, b"old").unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
        symlink(&file, &link).unwrap();
        write(&link, b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(link.is_symlink());
    }

    #[test]
    fn a_failure_keeps_the_old_contents_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("marks");
        write(&file, b"old").unwrap();
        let full = |draft: &mut File| draft.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()));
        assert!(write_with(&file, full).is_err());
        assert_eq!(fs::read(&file).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_device_is_written_directly() {
        let device = Path::new("/dev/null");
        write(device, b"gone").unwrap();
        assert!(device.metadata().unwrap().file_type().is_char_device());
    }
}
