//! Moves as they cross stdin and stdout.

use std::io::{BufRead, Write};

use anyhow::{Context, Result, bail};

use super::usage::Usage;

const LONGEST_WORD: usize = 40;

/// The next word, which must be a bowl's number. None at the end of input.
pub(crate) fn read_move(input: &mut impl BufRead) -> Result<Option<usize>> {
    let mut word = Vec::new();
    for byte in std::io::Read::bytes(input) {
        let byte = byte.context(Usage::new("cannot read the opponent's move"))?;
        if !byte.is_ascii_whitespace() {
            word.push(byte);
        }
        if word == "\u{feff}".as_bytes() {
            word.clear();
        }
        if word.len() > LONGEST_WORD || byte.is_ascii_whitespace() && !word.is_empty() {
            break;
        }
    }
    match String::from_utf8_lossy(&word).parse() {
        _ if word.is_empty() => Ok(None),
        Ok(bowl) if word.len() <= LONGEST_WORD => Ok(Some(bowl)),
        _ => {
            bail!(Usage::new(format!("expected the number of a bowl, but read \"{}\"", word.escape_ascii())))
        }
    }
}

pub(crate) fn write_move(output: &mut impl Write, bowl: usize) -> Result<()> {
    output
        .write_all(format!("{bowl}\n").as_bytes())
        .and_then(|()| output.flush())
        .context("cannot send a move")
}
