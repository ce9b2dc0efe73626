//! `player solve --stream`: one line of JSON for each line of stdin, as soon as it has arrived.

use std::io::{self, Write};

use anyhow::{Context, Result};
use kalah::{Position, tools::usage::Usage};
use serde::Serialize;

use super::lines::lines;

#[derive(Serialize)]
struct Failure {
    error: String,
}

/// A script waits for an answer to every line, so a blank line or a failure gets one too.
pub(crate) fn answer_each_line(mut answer: impl FnMut(&Position) -> Result<String>) -> Result<()> {
    for line in lines(io::stdin().lock()) {
        let line = line.context(Usage::new("cannot read stdin"))?;
        let json = match line.parse().map_err(anyhow::Error::from).and_then(|position| answer(&position)) {
            Ok(json) => json,
            Err(error) => serde_json::to_string(&Failure { error: format!("{error:#}") })?,
        };
        let mut output = io::stdout().lock();
        writeln!(output, "{json}")?;
        output.flush()?;
    }
    Ok(())
}
