//! What the program says beside its output.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anyhow::Result;
use kalah::{Capture, Position};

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
