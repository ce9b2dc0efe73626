//! `player solve`.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::{Result, bail};
use clap::builder::FalseyValueParser;
use indicatif::{HumanCount, ProgressBar};
use kalah::{
    Position, Query, Solution, Solver, Worth,
    tools::{Checkpoint, CheckpointError, process_cpu, usage::Usage},
};
use serde::Serialize;

use super::{
    interrupt::Interrupt,
    options::{Options, seconds, starting_error},
    positions,
    progress::shown_on,
    stderr::{note, trace},
    stream,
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
}

#[derive(Serialize)]
struct Answer<'a> {
    position: &'a Position,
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

pub(crate) fn run(args: &Args, options: &Options) -> Result<()> {
    let positions = match (&args.words[..], &args.file, args.stream) {
        (words, None, false) => vec![options.position_or_start(words)?],
        ([], Some(file), false) => positions::read(file)?,
        ([], None, true) => Vec::new(),
        _ => bail!(Usage::new("give only one of a position, --file and --stream")),
    };
    let solver = Solver::new(&options.for_analysis()).map_err(starting_error)?;
    let checkpoint =
        args.checkpoint.as_ref().map(|path| open_checkpoint(path, &positions, args, options)).transpose()?;
    let mut session =
        Session { args, options, solver, counted: Duration::ZERO, cancel: None, checkpoint, saved: Ok(()) };
    if args.stream {
        return stream::answer_each_line(|position| session.answer(position));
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

fn open_checkpoint(
    path: &Path,
    positions: &[Position],
    args: &Args,
    options: &Options,
) -> Result<Checkpoint> {
    let &[position] = positions else { bail!(Usage::new("--checkpoint is for one position at a time")) };
    let warn = |error| note(format_args!("player: {error}"));
    Checkpoint::open(path, position, options.capture(), args.interval, warn)
        .map_err(|error| Usage::new(error.to_string()).into())
}

/// One solver for all positions, so that each profits from the tables of those before it.
struct Session<'a> {
    args: &'a Args,
    options: &'a Options,
    solver: Solver,
    /// The CPU that earlier positions were charged. The first one pays for starting the program.
    counted: Duration,
    cancel: Option<Arc<AtomicBool>>,
    checkpoint: Option<Checkpoint>,
    /// The outcome of the last save, which is reported after the answer.
    saved: Result<(), CheckpointError>,
}

impl Session<'_> {
    /// Solves a position, and returns what is to be printed.
    fn answer(&mut self, position: &Position) -> Result<String> {
        let Session { args, options, counted, .. } = *self;
        // The reserve covers the time between two readings of the clock, and printing.
        let left = || {
            options.budget.map(|budget| {
                budget.mul_f64(0.93).saturating_sub(process_cpu() - counted + Duration::from_millis(5))
            })
        };
        self.solver.prepare(position.bowls(), left()).map_err(starting_error)?;
        let spinner = ProgressBar::new_spinner();
        let mut query = Query::default();
        (query.all_moves, query.line) = (args.all_moves, true);
        (query.budget, query.progress) = (left(), Some(shown_on(spinner.clone(), args.interval)));
        query.cancel = self.cancel.clone();
        let solution;
        (solution, self.saved) = match self.checkpoint.take() {
            Some(checkpoint) => checkpoint.solve(&mut self.solver, &query),
            None => (self.solver.solve(position, &query), Ok(())),
        };
        spinner.finish_and_clear();
        let cpu = (process_cpu() - counted).as_secs_f64();
        if options.trace {
            solution.line.iter().try_fold(*position, |position, &bowl| {
                trace(&position, bowl, options.capture())?;
                anyhow::Ok(position.play(bowl, options.capture())?)
            })?;
        }
        self.counted = process_cpu();
        if args.json || args.stream {
            as_json(position, &solution, cpu)
        } else {
            Ok(as_text(position, &solution, cpu))
        }
    }
}

fn as_json(position: &Position, solution: &Solution, cpu: f64) -> Result<String> {
    let Solution { worth, best, moves, line, nodes, .. } = solution;
    Ok(serde_json::to_string(&Answer {
        position,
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

fn as_text(position: &Position, solution: &Solution, cpu: f64) -> String {
    let describe = |worth: &Worth| match worth.is_exact() {
        true => format!("{:+}, proven", worth.value),
        false => format!("{:+}, estimated (proven from {:+} to {:+})", worth.value, worth.lower, worth.upper),
    };
    let mut lines = vec![position.to_string(), format!("  value   {}", describe(&solution.worth))];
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
