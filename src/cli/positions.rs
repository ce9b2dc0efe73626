//! A file of positions, as people and spreadsheets write it.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Result, bail};
use kalah::Position;

use super::{encoding::decode, usage::Usage};

const MOST_BYTES: u64 = 16 << 20;

/// Reads the whole file (`-` is stdin), so that a bad line is found before any long solve.
pub fn read(path: &Path) -> Result<Vec<Position>> {
    let unreadable = || Usage::new(format!("cannot read {path:?}"));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(unreadable)?)
    };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes).with_context(unreadable)?;
    if bytes.len() as u64 > MOST_BYTES {
        bail!(Usage::new(format!("{path:?} is over {} MiB", MOST_BYTES >> 20)));
    }
    // Other encodings can differ only in comments.
    let text = decode(&bytes).unwrap_or_else(|lossy| lossy);
    let mut positions = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let line = without_comment(line);
        let is_blank = line.chars().all(|c| c.is_whitespace() || ",;\"\u{feff}\u{1a}".contains(c));
        if !is_blank && !line.trim_start_matches('\u{feff}').starts_with("sep=") {
            positions.push(line.parse().with_context(|| Usage::new(format!("{path:?}, line {number}")))?);
        }
    }
    if positions.is_empty() {
        bail!(Usage::new(format!("{path:?} holds no position")));
    }
    Ok(positions)
}

/// A spreadsheet's error value, such as `#REF!`, is a bad cell and no comment.
fn without_comment(line: &str) -> &str {
    const ERROR_VALUES: [&str; 7] = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];
    match line.split_once('#') {
        Some((before, after)) if !ERROR_VALUES.iter().any(|error| after.starts_with(error)) => before,
        _ => line,
    }
}
