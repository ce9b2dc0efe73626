//! `player perft`.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::{Context, Result};
use kalah::{Capture, Position, tools::process_cpu};

use super::options::Options;

/// A count to this depth takes a millisecond or so, and is not interrupted to read the clock.
const UNTIMED_DEPTH: u32 = 6;

#[derive(clap::Args)]
pub(crate) struct Args {
    // The id keeps it apart from `--depth`.
    #[arg(id = "moves", value_name = "DEPTH", value_parser = clap::value_parser!(u32).range(0..=200))]
    depth: u32,
    /// The counts and the side to move [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
}

pub(crate) fn run(Args { depth, words }: &Args, options: &Options) -> Result<()> {
    let (position, capture) = (options.position_or_start(words)?, options.capture());
    let count = match options.budget {
        None => kalah::perft(&position, capture, *depth),
        Some(budget) => count_within(budget, &position, capture, *depth).with_context(|| {
            format!("the count to depth {depth} did not finish within --budget {}", budget.as_secs_f64())
        })?,
    };
    Ok(writeln!(io::stdout(), "{count}")?)
}

/// None once the process has used up `budget`.
fn count_within(budget: Duration, position: &Position, capture: Capture, depth: u32) -> Option<u64> {
    if depth <= UNTIMED_DEPTH {
        return Some(kalah::perft(position, capture, depth));
    }
    if process_cpu() >= budget {
        return None;
    }
    let after = |bowl| count_within(budget, &position.play(bowl, capture).ok()?, capture, depth - 1);
    position.legal_moves().into_iter().map(after).sum()
}
