//! Digests that name games and tell when a player has changed. They are stored, so they must not change.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::Path,
    sync::Mutex,
    time::SystemTime,
};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::{
    command::{Command, Private},
    tree,
};
use crate::process::{CopyError, FileKind};

/// A file's times may be this coarse, so one that changed more recently could change again unnoticed.
const SETTLED_SECONDS: i64 = 3;
/// The digests of files. A run fingerprints its players at every game.
static KNOWN: Mutex<BTreeMap<FileVersion, u64>> = Mutex::new(BTreeMap::new());

/// Its device, inode and size, and the seconds and nanoseconds of its last change.
type FileVersion = (u64, u64, u64, i64, i64);

pub(crate) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    first_word(hasher)
}

/// Of a player's command, environment and files, and of how it is built. Where its folder lies plays no part.
pub(crate) fn of_program(program: &Command, build: Option<&[String]>) -> Result<String> {
    let folder = program.folder.clone().unwrap_or_default();
    let mut parts = vec![digest(&program.argv), digest(build.unwrap_or_default())];
    parts.push(digest(program.env.iter().flat_map(|(name, value)| [name, value])));
    if program.protocol != Default::default() {
        parts.push(digest([program.protocol.to_string()]));
    }
    let has_folder = program.private == Private::Folder;
    if has_folder {
        parts.push(of_folder(&folder)?);
    }
    let named = program.possible_paths().map(|path| folder.join(path)).filter(|path| path.is_file());
    for file in named.filter(|file| !(has_folder && file.starts_with(&folder))) {
        parts.push(of_file(&file)?);
    }
    Ok(format!("{:016x}", digest(parts.iter().map(|part| part.to_le_bytes()))))
}

fn of_folder(folder: &Path) -> Result<u64> {
    let mut parts = Vec::new();
    // The first is the folder itself.
    for (path, kind) in tree::list(folder)?.iter().skip(1) {
        let contents = match kind {
            FileKind::Folder => 0,
            FileKind::File { is_executable, .. } => of_file(path)? ^ u64::from(*is_executable),
            FileKind::Link(target) => digest([target.as_bytes()]),
        };
        parts.push([path.strip_prefix(folder)?.as_os_str().as_bytes(), &contents.to_le_bytes()].concat());
    }
    Ok(digest(parts))
}

fn of_file(path: &Path) -> Result<u64, CopyError> {
    let read = || {
        let file = File::open(path)?;
        let found = file.metadata()?;
        let version = (found.dev(), found.ino(), found.len(), found.ctime(), found.ctime_nsec());
        if let Some(&digest) = KNOWN.lock().unwrap().get(&version) {
            return Ok(digest);
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64;
        let digest = of_contents(file)?;
        if now - found.ctime() > SETTLED_SECONDS {
            KNOWN.lock().unwrap().insert(version, digest);
        }
        Ok(digest)
    };
    read().map_err(|error| CopyError::Read(path.to_owned(), error))
}

fn of_contents(mut file: File) -> io::Result<u64> {
    let (mut hasher, mut block) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(first_word(hasher)),
            length => hasher.update(&block[..length]),
        }
    }
}

fn first_word(hasher: Sha256) -> u64 {
    hasher.finalize()[..8].iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
