//! Removes whatever a program has left in a folder.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
};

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
