//! Where many positions come from: a file as people and spreadsheets write it, or a script's lines on stdin.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use kalah::{
    Position, input,
    support::{encoding, usage::Usage},
};
use serde::Serialize;

use crate::cli::streams::lines;

const MOST_MIB: u64 = 16;

/// Reads the whole file (`-` is stdin), so that a bad line is found before any long solve.
pub(crate) fn read(path: &Path) -> Result<Vec<Position>> {
    let text = encoding::read(path, MOST_MIB).with_context(|| Usage::new(format!("cannot read {path:?}")))?;
    let parse = |(number, row): (usize, &str)| {
        let is_words = row.trim_start_matches(['"', ' ']).starts_with(char::is_alphabetic);
        let advice = if is_words { " (a title or header must begin with #)" } else { "" };
        input::position(row).with_context(|| Usage::new(format!("{path:?}, line {number}{advice}")))
    };
    let positions = encoding::rows(&text).map(parse).collect::<Result<Vec<_>>>()?;
    ensure!(!positions.is_empty(), Usage::new(format!("{path:?} holds no position")));
    Ok(positions)
}

#[derive(Serialize)]
struct Failure {
    error: String,
}

/// One line of JSON for each line of stdin, as soon as it has arrived. A script
/// waits for an answer to every line, so a blank line or a failure gets one too.
pub(crate) fn answer_each_line(mut answer: impl FnMut(&Position) -> Result<String>) -> Result<()> {
    for line in lines(io::stdin().lock()) {
        let line = line.context(Usage::new("cannot read stdin"))?;
        let json = match input::position(&line)
            .map_err(anyhow::Error::from)
            .and_then(|position| answer(&position))
        {
            Ok(json) => json,
            Err(error) => serde_json::to_string(&Failure { error: format!("{error:#}") })?,
        };
        let mut output = io::stdout().lock();
        writeln!(output, "{json}")?;
        output.flush()?;
    }
    Ok(())
}
