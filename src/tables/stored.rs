//! An endgame table in a file. Numbers are little-endian.
//!
//! ```text
//! 0     "KALAHEND"
//! 8     version, bowls, capture rule (0 empty, 1 opposite), stones: a byte each
//! 12    CRC-32 of each level, fewest stones first; then zeros
//! 4092  CRC-32 of the bytes before
//! 4096  the entries, as in memory
//! ```

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use thiserror::Error;

use super::{Endgame, Index};
use crate::{
    board::Rules,
    rules::Capture,
    support::atomic_file,
    system::{clock::Deadline, memory::MIB, pages::map_file},
};

const MAGIC: &[u8] = b"KALAHEND";
const VERSION: u8 = 1;
const HEADER: usize = 4096;
const LEVEL_CHECKSUMS: usize = 12;

/// A stored table that cannot be read or written.
#[derive(Debug, Error)]
#[error("endgame table {}: {fault}", path.display())]
pub struct TableError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, Error)]
enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a table written by `player tables`")]
    NotATable,
    #[error("format version {0} is newer than this program, which reads {VERSION}")]
    Version(u8),
    #[error("made for {bowls} bowls and the `{capture}` capture rule")]
    OtherRules { bowls: u8, capture: Capture },
    #[error("truncated or overlong: {found} bytes, not {expected}")]
    Length { found: u64, expected: usize },
    #[error("damaged: a checksum does not match")]
    Damaged,
}

impl TableError {
    pub(crate) fn is_out_of_memory(&self) -> bool {
        matches!(&self.fault, Fault::Io(error) if error.kind() == io::ErrorKind::OutOfMemory)
    }
}

/// Fails unless the folder can be read.
pub(crate) fn check_folder(folder: &Path) -> Result<(), TableError> {
    fs::read_dir(folder).map(drop).map_err(|error| TableError { path: folder.into(), fault: error.into() })
}

fn path_in(folder: &Path, rules: Rules) -> PathBuf {
    folder.join(format!("endgame-{}-{}.table", rules.bowls(), rules.capture()))
}

impl Endgame {
    /// Writes what is built into `folder`, whole or not at all, and returns the file's path.
    pub(crate) fn save(&self, folder: &Path) -> Result<PathBuf, TableError> {
        let path = path_in(folder, self.rules());
        let written =
            fs::create_dir_all(folder).and_then(|()| atomic_file::write_with(&path, |file| self.write(file)));
        match written {
            Ok(()) => Ok(path),
            Err(error) => Err(TableError { path, fault: error.into() }),
        }
    }

    fn write(&self, file: &mut File) -> io::Result<()> {
        let (table, rules) = (self.lookup(), self.rules());
        let mut header =
            [MAGIC, &[VERSION, rules.bowls() as u8, rules.capture() as u8, table.stones as u8]].concat();
        for stones in 0..=table.stones {
            header.extend(crc32fast::hash(&table.entries[table.index.level(stones)]).to_le_bytes());
        }
        header.resize(HEADER - 4, 0);
        header.extend(crc32fast::hash(&header).to_le_bytes());
        file.write_all(&header)?;
        file.write_all(table.entries)
    }

    /// Maps the table for these rules in `folder`. Levels that there is no time to verify are left unused.
    pub(crate) fn open(folder: &Path, rules: Rules, deadline: &Deadline) -> Result<Endgame, TableError> {
        let path = path_in(folder, rules);
        read(&path, rules, deadline).map_err(|fault| TableError { path, fault })
    }
}

fn read(path: &Path, rules: Rules, deadline: &Deadline) -> Result<Endgame, Fault> {
    let file = File::open(path)?;
    let found = file.metadata()?.len();
    let mut header = Vec::new();
    (&file).take(HEADER as u64).read_to_end(&mut header)?;
    if !header.starts_with(MAGIC) {
        return Err(Fault::NotATable);
    }
    if header.len() < HEADER {
        return Err(Fault::Length { found, expected: HEADER });
    }
    let checksum_at = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| header[at + byte]));
    let [version, bowls, capture, stones] = checksum_at(MAGIC.len()).to_le_bytes();
    if crc32fast::hash(&header[..HEADER - 4]) != checksum_at(HEADER - 4) {
        return Err(Fault::Damaged);
    }
    if version != VERSION {
        return Err(Fault::Version(version));
    }
    let capture = *Capture::BOTH.get(usize::from(capture)).ok_or(Fault::Damaged)?;
    if (usize::from(bowls), capture) != (rules.bowls(), rules.capture()) {
        return Err(Fault::OtherRules { bowls, capture });
    }
    let (index, stones) = (Index::of(rules.bowls()), u32::from(stones));
    if stones > index.most_stones() {
        return Err(Fault::Damaged);
    }
    let expected = HEADER + index.level(stones).end;
    if found != expected as u64 {
        return Err(Fault::Length { found, expected });
    }
    let map = map_file(&file)?;
    for level in 0..=stones {
        let mut checksum = crc32fast::Hasher::new();
        for chunk in map[HEADER..][index.level(level)].chunks(MIB) {
            if level > 0 && deadline.passed() {
                return Ok(Endgame::mapped(rules, level - 1, map, HEADER));
            }
            checksum.update(chunk);
        }
        if checksum.finalize() != checksum_at(LEVEL_CHECKSUMS + 4 * level as usize) {
            return Err(Fault::Damaged);
        }
    }
    Ok(Endgame::mapped(rules, stones, map, HEADER))
}
