//! `player solve`.

mod positions;
mod progress;

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use clap::{ArgMatches, builder::FalseyValueParser};
use indicatif::{HumanCount, ProgressBar};
use kalah::{Capture, CheckpointError, Position, Query, Solution, Solver, Worth, support::usage::Usage};
use progress::{Interrupt, shown_on};
use serde::Serialize;

use super::{
    options::{EngineArgs, StartArgs, seconds, starting_error, warn_if_typed, whole_machine},
    process_cpu,
    streams::{note, trace},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The counts and the side to move [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Solve each position of this file, one a line (- for stdin)
    #[arg(long, env = "KALAH_FILE")]
    file: Option<PathBuf>,
    /// Answer each line of stdin as it arrives, with a line of JSON
    #[arg(long, env = "KALAH_STREAM", value_parser = FalseyValueParser::new())]
    stream: bool,
    /// Value every legal move
    #[arg(long, env = "KALAH_ALL_MOVES", value_parser = FalseyValueParser::new())]
    all_moves: bool,
    /// Print one JSON object a position
    #[arg(long, env = "KALAH_JSON", value_parser = FalseyValueParser::new())]
    json: bool,
    /// Save what is proven to this file, and go on from it if it exists
    #[arg(long, env = "KALAH_CHECKPOINT", value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between saves, and between lines of progress when stderr is no terminal
    #[arg(long, env = "KALAH_INTERVAL", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    interval: Duration,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Serialize)]
struct Answer<'a> {
    position: &'a Position,
    capture: Capture,
    value: i32,
    exact: bool,
    lower: i32,
    upper: i32,
    best: Option<usize>,
    moves: BTreeMap<usize, i32>,
    /// The moves whose values are not proven.
    estimated_moves: Vec<usize>,
    line: &'a [usize],
    nodes: u64,
    cpu: f64,
}

pub(crate) fn run(args: &Args, matches: &ArgMatches) -> Result<()> {
    if !args.words.is_empty() || args.file.is_some() || args.stream {
        warn_if_typed(matches, &StartArgs::IDS, "when a position is given");
    }
    let positions = match (&args.words[..], &args.file, args.stream) {
        (words, None, false) => vec![args.engine.start.position_or_start(words)?],
        ([], Some(file), false) => positions::read(file)?,
        ([], None, true) => Vec::new(),
        _ => bail!(Usage::new("give only one of a position, --file and --stream")),
    };
    ensure!(
        args.checkpoint.is_none() || positions.len() == 1,
        Usage::new("--checkpoint is for one position at a time")
    );
    let solver = Solver::new(&args.engine.over(whole_machine())).map_err(starting_error)?;
    let mut session = Session { args, solver, counted: Duration::ZERO, cancel: None, saved: Ok(()) };
    if args.stream {
        return positions::answer_each_line(|position| session.answer(position));
    }
    let interrupt = Interrupt::watch()?;
    session.cancel = Some(Arc::clone(&interrupt.flag));
    for position in &positions {
        writeln!(io::stdout(), "{}", session.answer(position)?)?;
        std::mem::replace(&mut session.saved, Ok(()))?;
        interrupt.end_if_signalled()?;
    }
    Ok(())
}

/// One solver for all positions, so that each profits from the tables of those before it.
struct Session<'a> {
    args: &'a Args,
    solver: Solver,
    /// The CPU that earlier positions were charged. The first one pays for starting the program.
    counted: Duration,
    cancel: Option<Arc<AtomicBool>>,
    /// The outcome of the last save, which is reported after the answer.
    saved: Result<(), CheckpointError>,
}

impl Session<'_> {
    /// Solves a position, and returns what is to be printed.
    fn answer(&mut self, position: &Position) -> Result<String> {
        let Session { args, counted, .. } = *self;
        let capture = args.engine.rule().capture();
        // The reserve covers the time between two readings of the clock, and printing.
        let left = || {
            args.engine.budget.map(|budget| {
                budget.mul_f64(0.93).saturating_sub(process_cpu() - counted + Duration::from_millis(5))
            })
        };
        self.solver.prepare(position.bowls(), left()).map_err(starting_error)?;
        if let Some(path) = &args.checkpoint {
            let warn = |error| note(format_args!("player: {error}"));
            self.solver.open_checkpoint(path, position, args.interval, warn).map_err(starting_error)?;
        }
        let spinner = ProgressBar::new_spinner();
        let mut query = Query::default();
        (query.all_moves, query.line) = (args.all_moves, true);
        (query.budget, query.progress) = (left(), Some(shown_on(spinner.clone(), args.interval)));
        query.cancel = self.cancel.clone();
        let solution = self.solver.try_solve(position, &query)?;
        self.saved = self.solver.close_checkpoint();
        spinner.finish_and_clear();
        let cpu = (process_cpu() - counted).as_secs_f64();
        if args.engine.trace {
            solution.line.iter().try_fold(*position, |position, &bowl| {
                trace(&position, bowl, capture)?;
                anyhow::Ok(position.play(bowl, capture)?)
            })?;
        }
        self.counted = process_cpu();
        if args.json || args.stream {
            as_json(position, capture, &solution, cpu)
        } else {
            Ok(as_text(position, capture, &solution, cpu))
        }
    }
}

fn as_json(position: &Position, capture: Capture, solution: &Solution, cpu: f64) -> Result<String> {
    let Solution { worth, best, moves, line, nodes, .. } = solution;
    Ok(serde_json::to_string(&Answer {
        position,
        capture,
        value: worth.value,
        exact: worth.is_exact(),
        lower: worth.lower,
        upper: worth.upper,
        best: *best,
        moves: moves.iter().map(|(bowl, worth)| (*bowl, worth.value)).collect(),
        estimated_moves: moves.iter().filter(|(_, worth)| !worth.is_exact()).map(|(bowl, _)| *bowl).collect(),
        line,
        nodes: *nodes,
        cpu: (cpu * 1e6).round() / 1e6,
    })?)
}

fn as_text(position: &Position, capture: Capture, solution: &Solution, cpu: f64) -> String {
    let describe = |worth: &Worth| match worth.is_exact() {
        true => format!("{:+}, proven", worth.value),
        false => format!("{:+}, estimated (proven from {:+} to {:+})", worth.value, worth.lower, worth.upper),
    };
    let mut lines = vec![
        position.to_string(),
        format!("  capture {capture}"),
        format!("  value   {}", describe(&solution.worth)),
    ];
    lines.extend(solution.moves.iter().map(|(bowl, worth)| format!("  bowl {bowl:<2} {}", describe(worth))));
    if let Some(best) = solution.best {
        lines.push(format!("  best    {best}"));
        lines.push(format!(
            "  line    {}",
            solution.line.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
        ));
    }
    lines.push(format!("  work    {} nodes, {cpu:.3} s of CPU", HumanCount(solution.nodes)));
    lines.join("\n")
}
