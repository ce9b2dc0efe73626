//! The answers that `solve --file` has finished, so that a run which was killed can go on.
//!
//! It is lines of JSON: a header, and then `[line number, position, what was printed]` as each answer is found.

use std::{
    fs::File,
    io::{BufRead, BufReader, Lines, Read, Seek, SeekFrom, Take, Write},
    iter::Peekable,
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use kalah::Position;
use serde::{Deserialize, Serialize};

use super::Args;

const VERSION: u32 = 1;
/// Longer than any of its lines.
const LONGEST_ENTRY: u64 = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Header {
    kalah_answers: u32,
    /// The options that change what is printed.
    options: String,
}

pub(super) type Entry = (u64, Position, String);

pub(super) struct Earlier(Peekable<Lines<BufReader<Take<File>>>>);

pub(super) struct Journal(File);

impl Journal {
    /// A file that is not a journal for these options is refused, and left as it is.
    pub(super) fn open(path: &Path, args: &Args) -> Result<(Journal, Earlier)> {
        let (mut file, options) =
            (File::options().create(true).read(true).append(true).open(path)?, args.answer_options());
        let mut first = Vec::new();
        BufReader::new((&file).take(LONGEST_ENTRY)).read_until(b'\n', &mut first)?;
        match serde_json::from_slice(&first) {
            _ if first.is_empty() => Journal::add_line(&file, &Header { kalah_answers: VERSION, options })?,
            Ok(Header { kalah_answers: VERSION, options: theirs }) => {
                ensure!(theirs == options, "it was made with {theirs:?}, not with {options:?}");
            }
            Ok(Header { kalah_answers, .. }) => {
                bail!("format version {kalah_answers} is newer than this program")
            }
            Err(_) => bail!("it was not written by `player solve --file`"),
        }
        // A kill may have left half a line.
        let (start, mut tail) = (file.metadata()?.len().saturating_sub(LONGEST_ENTRY), Vec::new());
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut tail))?;
        let whole = start + 1 + tail.iter().rposition(|&byte| byte == b'\n').context("it is damaged")? as u64;
        file.set_len(whole)?;
        let mut lines = BufReader::new(File::open(path)?.take(whole)).lines().peekable();
        lines.next();
        Ok((Journal(file), Earlier(lines)))
    }

    pub(super) fn add(&self, entry: &Entry) -> Result<()> {
        Journal::add_line(&self.0, entry).context("cannot write the checkpoint")
    }

    /// In one write, so that threads do not mix their lines.
    fn add_line(mut file: &File, line: &impl Serialize) -> Result<()> {
        Ok(file.write_all((serde_json::to_string(line)? + "\n").as_bytes())?)
    }
}

impl Earlier {
    /// The next entries, up to the first for a line past `last`. One that is damaged is passed over, and so solved again.
    pub(super) fn up_to(&mut self, last: u64) -> impl Iterator<Item = Entry> {
        let next = move || {
            let entry: Option<Entry> =
                self.0.peek()?.as_ref().ok().and_then(|line| serde_json::from_str(line).ok());
            self.0.next_if(|_| entry.as_ref().is_none_or(|entry| entry.0 <= last)).map(|_| entry)
        };
        std::iter::from_fn(next).flatten()
    }
}
