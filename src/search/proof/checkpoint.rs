//! The costliest results of an unfinished proof, in a file. Numbers are little-endian.
//!
//! ```text
//! 0    "KALAHCHK"
//! 8    version, capture rule (0 empty, 1 opposite): a byte each
//! 10   the nodes so far, 8 bytes
//! 18   the position as text, and a newline
//!      records of 10 bytes: a board's number (7), the stones that the mover and that the other side
//!      are sure of (1 each), and the bit length of the nodes that this took (1)
//! end  CRC-32 of the bytes before, 4 bytes
//! ```

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use thiserror::Error;

use super::transpositions::{ProofTranspositions, Record};
use crate::{
    board::Board,
    rules::{Capture, Position},
    support::atomic_file,
    system::memory::MIB,
    tables::Index,
};

const MAGIC: &[u8] = b"KALAHCHK";
const VERSION: u8 = 1;
const RECORD_BYTES: usize = 10;
/// The cheap results are most of the table, and are soon proven again from the costly ones.
const MOST_RECORDS: usize = 1 << 22;
/// Results of fewer nodes than this many bits are never kept.
const LEAST_COST: u8 = 5;

/// A checkpoint that cannot be read or written.
#[derive(Debug, Error)]
#[error("checkpoint {}: {fault}", path.display())]
pub struct CheckpointError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, Error)]
enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a checkpoint written by `player solve`")]
    NotACheckpoint,
    #[error("format version {0} is newer than this program, which reads {VERSION}")]
    Version(u8),
    #[error("truncated or damaged: the checksum does not match")]
    Damaged,
    #[error("made for the position {0}")]
    OtherPosition(Position),
    #[error("made for the `{0}` capture rule")]
    OtherRule(Capture),
}

/// The file in which the solve of one position keeps its work.
pub(crate) struct Checkpoint {
    path: PathBuf,
    position: Position,
    capture: Capture,
    /// What the file held, until a prover takes it.
    pub(super) records: Vec<Record>,
    pub(super) nodes: u64,
    interval: Duration,
    saved: Instant,
    warn: fn(CheckpointError),
}

impl Checkpoint {
    /// Reads the file if there is one, and writes it at once.
    pub(crate) fn open(
        path: &Path,
        position: Position,
        capture: Capture,
        interval: Duration,
        warn: fn(CheckpointError),
    ) -> Result<Checkpoint, CheckpointError> {
        let (path, saved) = (path.to_owned(), Instant::now());
        let mut checkpoint =
            Checkpoint { path, position, capture, records: Vec::new(), nodes: 0, interval, saved, warn };
        checkpoint.read().map_err(|fault| checkpoint.error(fault))?;
        checkpoint.write(&checkpoint.records, checkpoint.nodes)?;
        Ok(checkpoint)
    }

    pub(super) fn save_if_due(&mut self, table: &ProofTranspositions, nodes: u64) {
        if self.saved.elapsed() >= self.interval {
            self.save(table, nodes).unwrap_or_else(self.warn);
            self.saved = Instant::now();
        }
    }

    pub(super) fn save(&self, table: &ProofTranspositions, nodes: u64) -> Result<(), CheckpointError> {
        let (index, board) = (Index::of(self.position.bowls()), Board::of(&self.position));
        let root = (board.stones() <= index.most_stones()).then(|| index.number(board));
        let (mut records, mut least_cost) = (Vec::new(), LEAST_COST);
        let is_kept = |record: &Record, least_cost| record.cost >= least_cost || Some(record.number) == root;
        for record in table.records() {
            records.extend(is_kept(&record, least_cost).then_some(record));
            if records.len() >= MOST_RECORDS {
                least_cost += 1;
                records.retain(|record| is_kept(record, least_cost));
            }
        }
        self.write(&records, nodes)
    }

    fn write(&self, records: &[Record], nodes: u64) -> Result<(), CheckpointError> {
        let position = format!("{}\n", self.position);
        let mut bytes =
            [MAGIC, &[VERSION, self.capture as u8], &nodes.to_le_bytes(), position.as_bytes()].concat();
        for record in records {
            bytes.extend(&record.number.to_le_bytes()[..7]);
            bytes.extend([record.mine, record.theirs, record.cost]);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        atomic_file::write(&self.path, &bytes).map_err(|error| self.error(error.into()))
    }

    fn read(&mut self) -> Result<(), Fault> {
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            file => file?,
        };
        let mut bytes = Vec::new();
        file.take((MOST_RECORDS * RECORD_BYTES + MIB) as u64).read_to_end(&mut bytes)?;
        // An empty file, such as `mktemp` makes, has nothing to lose.
        if bytes.is_empty() {
            return Ok(());
        } else if !bytes.starts_with(MAGIC) {
            return Err(Fault::NotACheckpoint);
        }
        let (checked, checksum) = bytes.split_last_chunk().ok_or(Fault::Damaged)?;
        if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
            return Err(Fault::Damaged);
        }
        match checked.strip_prefix(MAGIC) {
            Some([VERSION, contents @ ..]) => {
                let (capture, position) = self.parse(contents).ok_or(Fault::Damaged)?;
                if position != self.position {
                    return Err(Fault::OtherPosition(position));
                }
                if capture == self.capture { Ok(()) } else { Err(Fault::OtherRule(capture)) }
            }
            Some(&[version, ..]) => Err(Fault::Version(version)),
            _ => Err(Fault::Damaged),
        }
    }

    /// Takes in what follows the version, and returns what it was made for.
    fn parse(&mut self, contents: &[u8]) -> Option<(Capture, Position)> {
        let (&capture, rest) = contents.split_first()?;
        let (&nodes, rest) = rest.split_first_chunk()?;
        let (position, rest) = rest.split_at(1 + rest.iter().position(|&byte| byte == b'\n')?);
        let (records, []) = rest.as_chunks::<RECORD_BYTES>() else { return None };
        let record = |&[a, b, c, d, e, f, g, mine, theirs, cost]: &[u8; RECORD_BYTES]| Record {
            number: u64::from_le_bytes([a, b, c, d, e, f, g, 0]),
            mine,
            theirs,
            cost,
        };
        (self.nodes, self.records) = (u64::from_le_bytes(nodes), records.iter().map(record).collect());
        Some((*Capture::BOTH.get(usize::from(capture))?, str::from_utf8(position).ok()?.parse().ok()?))
    }

    fn error(&self, fault: Fault) -> CheckpointError {
        CheckpointError { path: self.path.clone(), fault }
    }
}
