//! A temporary folder that other users cannot enter, and that does not outlast a kill for long.

use std::{
    env,
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Context, Result};

use crate::process::remove_folder;

const PREFIX: &str = "kalah-private-";
/// Locked for as long as the folder's process lives.
const LOCK: &str = "kalah-owner.lock";
const FILES: &str = "files";

/// It goes when it is dropped. If its process is killed, it goes when the same user makes the next one.
pub(crate) struct PrivateFolder {
    root: PathBuf,
    paths_given: AtomicU64,
    _lock: File,
}

impl PrivateFolder {
    /// The process has one at a time, which all callers share.
    pub(crate) fn shared() -> Result<Arc<PrivateFolder>> {
        static CURRENT: Mutex<Weak<PrivateFolder>> = Mutex::new(Weak::new());
        let mut current = CURRENT.lock().unwrap();
        if let Some(folder) = current.upgrade() {
            return Ok(folder);
        }
        remove_abandoned();
        let folder = Arc::new(PrivateFolder::create().context("cannot make a temporary folder")?);
        *current = Arc::downgrade(&folder);
        Ok(folder)
    }

    fn create() -> io::Result<PrivateFolder> {
        let root =
            tempfile::Builder::new().prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir()?;
        // It gets its name only once it is locked, or another referee could take it for abandoned.
        let draft = root.path().join(LOCK).with_extension("new");
        let lock = File::create(&draft)?;
        if lock.try_lock().is_ok() {
            fs::rename(draft, root.path().join(LOCK))?;
        }
        fs::create_dir(root.path().join(FILES))?;
        Ok(PrivateFolder { root: root.keep(), paths_given: AtomicU64::new(0), _lock: lock })
    }

    /// What the sandbox has to hide.
    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Makes an empty folder inside.
    pub(crate) fn add_folder(&self) -> Result<PathBuf> {
        let path = self.root.join(FILES).join(self.paths_given.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&path).context("cannot make a temporary folder")?;
        Ok(path)
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        let _ = remove(&self.root);
    }
}

/// The lock's file goes last, so a removal that is cut short is taken up again.
fn remove(root: &Path) -> io::Result<()> {
    remove_folder(&root.join(FILES))?;
    fs::remove_dir_all(root)
}

fn remove_abandoned() {
    let is_mine = |facts: fs::Metadata| facts.is_dir() && facts.uid() == nix::unistd::geteuid().as_raw();
    for found in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        if found.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && found.metadata().is_ok_and(is_mine)
            && let Ok(lock) = File::options().write(true).open(found.path().join(LOCK))
            && lock.try_lock().is_ok()
        {
            let _ = remove(&found.path());
        }
    }
}
