//! The engine's speed, beside that of other solvers where their paths are given.
//!
//! Arguments choose parts: `cargo bench --bench engine -- solve tables`. docs/performance.md has the method.

mod algorithms;
mod contest;
mod floors;
mod games;
mod measure;
mod peers;
mod solving;
mod tables;

use std::time::Instant;

use anyhow::Result;
use kalah::{Capture, Position};

/// These take many minutes, so they run only by name.
const LONG: [&str; 3] = ["six", "floors", "contest"];

fn main() -> Result<()> {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted =
        |part: &str| named.is_empty() && !LONG.contains(&part) || named.iter().any(|name| name == part);
    let irving = if ["solve", "tables", "games"].into_iter().any(wanted) { peers::irving()? } else { None };
    let parts: [(&str, &dyn Fn() -> Result<()>); 13] = [
        ("moves", &moves),
        ("tables", &|| tables::run(irving)),
        ("solve", &|| solving::usual_start(irving)),
        ("growth", &solving::growth),
        ("uneven", &solving::uneven),
        ("large", &solving::five_stones),
        ("file", &solving::file),
        ("six", &solving::six_stones),
        ("floors", &floors::run),
        ("widths", &contest::widths),
        ("contest", &contest::matches),
        ("games", &|| games::run(irving)),
        ("algorithms", &algorithms::run),
    ];
    for (part, run) in parts.into_iter().filter(|(part, _)| wanted(part)) {
        println!("\n== {part}");
        run()?;
    }
    Ok(())
}

fn moves() -> Result<()> {
    const DEPTH: u32 = 12;
    let start = Position::start(6, 4)?;
    // The last level is counted without being played.
    let played: u64 = (1..DEPTH).map(|depth| kalah::perft(&start, Capture::Empty, depth)).sum();
    let began = Instant::now();
    let sequences = kalah::perft(&start, Capture::Empty, DEPTH);
    println!(
        "perft {DEPTH}: {sequences} sequences, {:.1} ns a move played",
        began.elapsed().as_nanos() as f64 / played as f64
    );
    Ok(())
}
