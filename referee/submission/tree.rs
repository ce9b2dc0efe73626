//! The files of a submission.

use std::{
    collections::BTreeMap,
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::run_folder::is_run;

const MOST_MIB: u64 = 256;
const MOST_ENTRIES: usize = 20_000;

pub(crate) enum Entry {
    Folder,
    File { executable: bool },
    Link(PathBuf),
}

/// Everything under `root` by relative path, each folder before its contents. Links are never followed, since
/// they could lead to anyone's files. Tournament folders and `.git` are no part of a player.
pub(crate) fn list(root: &Path) -> Result<BTreeMap<PathBuf, Entry>> {
    let (mut entries, mut waiting, mut bytes) = (BTreeMap::new(), vec![PathBuf::new()], 0);
    while let Some(folder) = waiting.pop() {
        let unreadable = || format!("cannot read {}", root.join(&folder).display());
        for found in fs::read_dir(root.join(&folder)).with_context(unreadable)? {
            let found = found.with_context(unreadable)?;
            let (path, facts) = (folder.join(found.file_name()), found.metadata().with_context(unreadable)?);
            if facts.is_dir() && found.file_name() != ".git" && !is_run(&found.path()) {
                waiting.push(path.clone());
                entries.insert(path, Entry::Folder);
            } else if facts.is_file() {
                bytes += facts.len();
                entries.insert(path, Entry::File { executable: facts.permissions().mode() & 0o111 != 0 });
            } else if facts.is_symlink() {
                entries.insert(path, Entry::Link(fs::read_link(found.path()).with_context(unreadable)?));
            }
            ensure!(
                bytes <= MOST_MIB << 20 && entries.len() <= MOST_ENTRIES,
                "{} holds more than {MOST_MIB} MiB or {MOST_ENTRIES} files",
                root.display()
            );
        }
    }
    Ok(entries)
}

/// Replaces `copy` by a writable copy of `source`.
pub(crate) fn copy(source: &Path, copy: &Path) -> Result<()> {
    let entries = list(source)?;
    let write = || {
        if copy.exists() {
            fs::remove_dir_all(copy)?;
        }
        fs::create_dir_all(copy)?;
        entries.iter().try_for_each(|(path, entry)| match entry {
            Entry::Folder => fs::create_dir(copy.join(path)),
            Entry::Link(target) => symlink(target, copy.join(path)),
            Entry::File { executable } => {
                fs::copy(source.join(path), copy.join(path))?;
                fs::set_permissions(
                    copy.join(path),
                    Permissions::from_mode(if *executable { 0o755 } else { 0o644 }),
                )
            }
        })
    };
    write().with_context(|| format!("cannot copy {} to {}", source.display(), copy.display()))
}
