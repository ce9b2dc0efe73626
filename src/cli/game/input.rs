//! Reads the referee's lines from stdin.

use std::{io, str::FromStr};

use anyhow::{Context, Result};
use kalah::tools::{
    protocol::{LineError, Protocol},
    usage::Usage,
};

use crate::cli::lines::filled_lines;

/// Each line as it arrives, parsed.
pub(super) fn messages<T: FromStr<Err = LineError>>() -> impl Iterator<Item = Result<T>> {
    filled_lines(io::stdin().lock()).map(|line| {
        let line = line.context(Usage::new("cannot read the referee's line"))?;
        line.parse().with_context(|| {
            Usage::new(other_protocol(&line).unwrap_or_else(|| "a bad line from the referee".to_owned()))
        })
    })
}

/// Advice for a line that could not be parsed, if it belongs to another protocol.
pub(super) fn other_protocol(line: &str) -> Option<String> {
    let protocol = Protocol::of_referee_line(line)?;
    Some(format!("the referee seems to speak {protocol}, so try --protocol {protocol}"))
}
