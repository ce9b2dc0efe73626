//! Lines that are exchanged with another program, one at a time and in bounded memory, and notes on stderr.

use std::{
    fmt::Display,
    io::{self, BufRead, Read, Write},
};

use anyhow::{Context, Result};
use kalah::{Capture, Position, protocol::kgp::LONGEST_LINE, support::encoding};

/// Yields each line as soon as it has arrived, without its line end.
///
/// A line past [`LONGEST_LINE`] is cut and ends in `...`, so that no parser accepts its first part. The rest is
/// skipped only when the next line is asked for, since it may never end.
pub(crate) fn lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let mut was_cut = false;
    let mut next = move || {
        if was_cut {
            input.skip_until(b'\n')?;
        }
        let mut bytes = Vec::new();
        let count = input.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes)?;
        was_cut = count > LONGEST_LINE && !bytes.ends_with(b"\n");
        let line = encoding::decode(&bytes).trim_end_matches('\n').to_owned();
        Ok((count > 0).then(|| line + if was_cut { "..." } else { "" }))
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
