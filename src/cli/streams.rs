//! Lines that are exchanged with another program, one at a time and in bounded memory, and notes on stderr.

use std::{
    fmt::Display,
    io::{self, BufRead, Write},
};

use anyhow::{Context, Result};
use kalah::{Capture, Position, protocol::kgp::LONGEST_LINE, support::encoding};

/// A line that goes on for this long is taken to have no end.
const ENDLESS_LINE: usize = 16 << 20;

/// Yields each line as soon as it has arrived, without its LF, CRLF or CR.
///
/// A line past [`LONGEST_LINE`] is cut and ends in `...`, so that no parser accepts its first part. The rest is
/// skipped only when the next line is asked for, since it may never end.
pub(crate) fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let (mut bytes, mut last, mut was_cut) = (input.bytes(), 0, false);
    let mut next = move || {
        let (mut line, mut skipped) = (Vec::new(), 0);
        while let Some(byte) = bytes.next().transpose()? {
            match (std::mem::replace(&mut last, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') if was_cut => was_cut = false,
                (_, b'\r' | b'\n') => return Ok(Some(encoding::decode(&line))),
                _ if skipped == ENDLESS_LINE => return Err(io::Error::other("a line has no end")),
                _ if was_cut => skipped += 1,
                _ if line.len() < LONGEST_LINE => line.push(byte),
                _ => {
                    was_cut = true;
                    return Ok(Some(encoding::decode(&line) + "..."));
                }
            }
        }
        Ok((!line.is_empty()).then(|| encoding::decode(&line)))
    };
    std::iter::from_fn(move || next().transpose())
}

/// As [`lines`], without those that are blank.
pub(crate) fn filled_lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    lines(input).filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
}

/// Writes a move to stdout in one piece, and flushes.
pub(crate) fn send_move(line: impl Display) -> Result<()> {
    let mut output = io::stdout().lock();
    output
        .write_all(format!("{line}\n").as_bytes())
        .and_then(|()| output.flush())
        .context("cannot send a move")
}

/// Writes a line to stderr. If that is closed, the game or the work goes on.
pub(crate) fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Writes the deltas of a move, for `--trace`.
pub(crate) fn trace(position: &Position, bowl: usize, capture: Capture) -> Result<()> {
    let mut lines = vec![format!("{} plays {bowl}", position.mover())];
    for step in position.steps(bowl, capture)? {
        let counts: Vec<String> = step.counts.iter().map(u32::to_string).collect();
        lines.push(format!("  {:<28} value {:>+4}  board {}", step.change, step.margin, counts.join(" ")));
    }
    note(lines.join("\n"));
    Ok(())
}
