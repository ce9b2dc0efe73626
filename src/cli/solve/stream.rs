//! `player solve --stream`: a script's lines on stdin.

use std::io::{self, Write};

use anyhow::{Context, Result};
use kalah::{Position, input, support::usage::Usage};

use super::answer::failure;
use crate::cli::streams::lines;

/// One line of JSON for each line of stdin, as soon as it has arrived. A script
/// waits for an answer to every line, so a blank line or a failure gets one too.
pub(super) fn answer_each_line(mut answer: impl FnMut(&Position) -> Result<String>) -> Result<()> {
    for line in lines(io::stdin().lock()) {
        let line = line.context(Usage::new("cannot read stdin"))?;
        let json = match input::position(&line)
            .map_err(anyhow::Error::from)
            .and_then(|position| answer(&position))
        {
            Ok(json) => json,
            Err(error) => failure(&format!("{error:#}")),
        };
        let mut output = io::stdout().lock();
        writeln!(output, "{json}")?;
        output.flush()?;
    }
    Ok(())
}
