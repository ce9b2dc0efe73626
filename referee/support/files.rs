//! Writing files so that a kill or a power cut loses nothing.

use std::{fs::File, path::Path, time::SystemTime};

use anyhow::{Context, Result};
use kalah::support::atomic_file;

use super::text;

/// A name that no other writer has, and that sorts after those made earlier.
pub(crate) fn unique_name() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    format!("{:013}-{:08x}", now.as_millis(), fastrand::u32(..) ^ std::process::id())
}

/// Makes new names in `folder` durable, where the file system has a way to.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Whatever happens, the file has either its old contents or the new.
pub(crate) fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    atomic_file::write(path, contents).with_context(|| format!("cannot write {}", text::escape_path(path)))
}
