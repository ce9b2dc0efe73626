//! A file of positions, as people and spreadsheets write it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use kalah::{
    Position,
    tools::{encoding, usage::Usage},
};

const MOST_MIB: u64 = 16;

/// Reads the whole file (`-` is stdin), so that a bad line is found before any long solve.
pub(crate) fn read(path: &Path) -> Result<Vec<Position>> {
    let text = encoding::read(path, MOST_MIB).with_context(|| Usage::new(format!("cannot read {path:?}")))?;
    let parse = |(number, row): (usize, &str)| {
        let is_words = row.trim_start_matches(['"', ' ']).starts_with(char::is_alphabetic);
        let advice = if is_words { " (a title or header must begin with #)" } else { "" };
        row.parse().with_context(|| Usage::new(format!("{path:?}, line {number}{advice}")))
    };
    let positions = encoding::rows(&text).map(parse).collect::<Result<Vec<_>>>()?;
    ensure!(!positions.is_empty(), Usage::new(format!("{path:?} holds no position")));
    Ok(positions)
}
