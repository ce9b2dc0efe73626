//! Files sent over a supervisor's socket, so that neither end needs to see the other's folders.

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

use super::wire::Channel;
use crate::support::text;

const MOST_MIB: u64 = 256;
const MOST_ENTRIES: usize = 20_000;
/// Small files take a page each.
const BLOCK: u64 = 4096;

#[derive(Clone, Serialize, Deserialize)]
enum Entry {
    Folder,
    /// Its bytes follow the frame. `make` needs the time.
    File {
        bytes: u64,
        mode: u32,
        modified: SystemTime,
    },
    Link(OsString),
}

/// A list of files by absolute path, each folder before its contents.
#[derive(Default)]
pub(crate) struct Parcel {
    entries: BTreeMap<PathBuf, Entry>,
    bytes: u64,
}

impl Parcel {
    /// All of `folder` but the paths `left_out`, or why that is too much. Links are kept, never followed.
    pub(crate) fn of_folder(folder: &Path, left_out: &[PathBuf]) -> Result<Parcel, String> {
        let mut parcel = Parcel::default();
        parcel.add(folder, left_out)?;
        Ok(parcel)
    }

    /// Adds a file or a whole folder; `root` itself may be a link to one.
    pub(crate) fn add(&mut self, root: &Path, left_out: &[PathBuf]) -> Result<(), String> {
        let named = |why: String| text::escape(&format!("{}: {why}", root.display()));
        let mut waiting = vec![(root.to_owned(), root.metadata().map_err(|error| named(error.to_string()))?)];
        while let Some((path, found)) = waiting.pop() {
            if found.is_dir() {
                // What the referee may not read, the program could not have read either.
                let inside = fs::read_dir(&path).into_iter().flatten().flatten().take(MOST_ENTRIES + 1);
                let inside = inside.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)));
                waiting.extend(inside.filter(|(path, _)| !left_out.contains(path)));
            }
            if let Some(entry) = describe(&path, &found)
                && !matches!(self.entries.insert(path, entry), Some(Entry::File { .. }))
                && found.is_file()
            {
                self.bytes += found.len().next_multiple_of(BLOCK);
            }
            if self.bytes > MOST_MIB << 20 || self.entries.len() + waiting.len() > MOST_ENTRIES {
                return Err(named(format!("a copy holds at most {MOST_MIB} MiB and {MOST_ENTRIES} files")));
            }
        }
        Ok(())
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn send(&self, channel: &Channel) -> io::Result<()> {
        for (path, entry) in &self.entries {
            let announce = || channel.send(&Some((path.as_os_str(), entry)), &[]);
            let &Entry::File { bytes, .. } = entry else {
                announce()?;
                continue;
            };
            let file = match File::open(path) {
                Err(error)
                    if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) =>
                {
                    continue;
                }
                file => file?,
            };
            announce()?;
            // A file that has shrunk since it was listed is padded, to keep the frames in step.
            let sent = io::copy(&mut file.take(bytes), &mut &channel.0)?;
            io::copy(&mut io::repeat(0).take(bytes - sent), &mut &channel.0)?;
        }
        channel.send(&None::<()>, &[])
    }
}

fn describe(path: &Path, found: &Metadata) -> Option<Entry> {
    if found.is_dir() {
        Some(Entry::Folder)
    } else if found.is_file() {
        Some(Entry::File { bytes: found.len(), mode: found.mode() & 0o777, modified: found.modified().ok()? })
    } else {
        // Sockets, pipes and devices are no links, and stay behind.
        Some(Entry::Link(fs::read_link(path).ok()?.into()))
    }
}

/// `path`, which is absolute, as it lies in a copy of the file system that starts at `root`.
pub(crate) fn under(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// Writes the parcel on `channel` under `root`, and gives its size. All its paths must start with `within`.
pub(crate) fn unpack(channel: &Channel, root: &Path, within: &Path) -> io::Result<u64> {
    let (mut total, mut links) = (0, Vec::<PathBuf>::new());
    while let (Some((path, entry)), _) = channel.receive::<Option<(OsString, Entry)>>()? {
        let path = PathBuf::from(path);
        if !path.starts_with(within) || path.components().any(|part| part == Component::ParentDir) {
            return Err(io::Error::other(format!("{} is outside the copy", path.display())));
        }
        // Nothing is written through a link, which could lead anywhere. Its contents would come straight after it.
        let through_link = links.last().is_some_and(|link| path.starts_with(link));
        let target = under(root, &path);
        let make_parent = || target.parent().map_or(Ok(()), fs::create_dir_all);
        match entry {
            Entry::File { bytes, .. } if through_link => {
                io::copy(&mut (&channel.0).take(bytes), &mut io::sink())?;
            }
            _ if through_link => {}
            Entry::Folder => fs::create_dir_all(&target)?,
            Entry::Link(to) => {
                make_parent().and_then(|()| symlink(to, &target))?;
                links.push(path);
            }
            Entry::File { bytes, mode, modified } => {
                make_parent()?;
                let mut file =
                    File::options().write(true).create_new(true).mode(mode & 0o777).open(&target)?;
                total += io::copy(&mut (&channel.0).take(bytes), &mut file)?;
                file.set_modified(modified)?;
            }
        }
    }
    Ok(total)
}

/// Removes a folder even if a program has locked parts of it.
pub(crate) fn remove_folder(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        let mut waiting = vec![folder.to_owned()];
        while let Some(folder) = waiting.pop() {
            fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
            let inside = fs::read_dir(&folder)?.flatten();
            waiting
                .extend(inside.filter(|e| e.file_type().is_ok_and(|kind| kind.is_dir())).map(|e| e.path()));
        }
        fs::remove_dir_all(folder)
    })
}
