//! Digests that name games and tell when a player has changed. They are stored, so they must not change.

use std::{fs::File, io::Read, os::unix::ffi::OsStrExt, path::Path};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::tree::{self, Entry};
use super::{Private, Program};

pub(crate) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    first_word(hasher)
}

/// Of a player's command, environment and files, and of how it is built. Where its folder lies plays no part.
pub(crate) fn of_program(program: &Program, build: Option<&[String]>) -> Result<String> {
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
    for (path, entry) in tree::list(folder)? {
        let contents = match entry {
            Entry::Folder => 0,
            Entry::File { executable } => of_file(&folder.join(&path))? ^ u64::from(executable),
            Entry::Link(target) => digest([target.as_os_str().as_bytes()]),
        };
        parts.push([path.as_os_str().as_bytes(), &contents.to_le_bytes()].concat());
    }
    Ok(digest(parts))
}

fn of_file(path: &Path) -> Result<u64> {
    let read = || {
        let (mut file, mut hasher, mut block) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
        loop {
            match file.read(&mut block)? {
                0 => return Ok::<_, std::io::Error>(first_word(hasher)),
                length => hasher.update(&block[..length]),
            }
        }
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn first_word(hasher: Sha256) -> u64 {
    hasher.finalize()[..8].iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
