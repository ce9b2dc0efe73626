//! `player perft` and `player bench`: fixed work whose counts show that a build is right.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::{Context, Result};
use clap::ArgMatches;
use kalah::{Capture, Position, Query, Settings, Solver};

use super::{
    options::{RuleArgs, StartArgs, VectorArgs, seconds, warn_if_typed},
    process_cpu,
};

/// What `bench` solves under each rule, as bowls and stones.
const BENCH_BOARDS: [(usize, u32); 4] = [(6, 3), (5, 4), (4, 6), (8, 2)];
/// A count to this depth takes a millisecond or so, and is not interrupted to read the clock.
const UNTIMED_DEPTH: u32 = 6;

#[derive(clap::Args)]
pub(crate) struct PerftArgs {
    #[arg(value_parser = clap::value_parser!(u32).range(0..=200))]
    depth: u32,
    /// The counts and the side to move [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    #[command(flatten)]
    start: StartArgs,
    #[command(flatten)]
    rule: RuleArgs,
    /// Fail if the count takes more CPU than this
    #[arg(long, env = "KALAH_BUDGET", value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
}

pub(crate) fn perft(
    PerftArgs { depth, words, start, rule, budget }: &PerftArgs,
    matches: &ArgMatches,
) -> Result<()> {
    if !words.is_empty() {
        warn_if_typed(matches, &StartArgs::IDS, "when a position is given");
    }
    let (position, capture) = (start.position_or_start(words)?, rule.capture());
    let count = match *budget {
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

/// Solves each board from nothing, on one thread.
pub(crate) fn bench(args: &VectorArgs) -> Result<()> {
    let (mut settings, mut nodes, before) = (Settings::default(), 0, process_cpu());
    (settings.book, settings.memory, settings.vector) = (false, 128, args.vector.unwrap_or(settings.vector));
    for capture in Capture::BOTH {
        settings.capture = capture;
        for (bowls, stones) in BENCH_BOARDS {
            nodes +=
                Solver::new(&settings)?.try_solve(&Position::start(bowls, stones)?, &Query::default())?.nodes;
        }
    }
    let seconds = (process_cpu() - before).as_secs_f64();
    Ok(writeln!(io::stdout(), "{nodes} nodes\n{:.0} nodes a second", nodes as f64 / seconds)?)
}
