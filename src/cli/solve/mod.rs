//! `player solve`.

mod answer;
mod file;
mod journal;
mod progress;
mod stream;

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use clap::{ArgMatches, builder::FalseyValueParser};
use kalah::{CheckpointError, Position, Query, Solver, support::usage::Usage};
use progress::{Interrupt, Status};

use super::{
    options::{EngineArgs, StartArgs, seconds, starting_error, warn_if_typed, whole_machine},
    process_cpu,
    streams::note,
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
    /// Prove only whether the mover wins, draws or loses, which is far cheaper
    #[arg(long, env = "KALAH_OUTCOME", value_parser = FalseyValueParser::new())]
    outcome: bool,
    /// Value the position as a start under the pie rule
    // A referee sets KALAH_PIE for a whole game, and a script of that game may ask about any position.
    #[arg(long, conflicts_with = "outcome")]
    pie: bool,
    /// Print one JSON object a position
    #[arg(long, env = "KALAH_JSON", value_parser = FalseyValueParser::new())]
    json: bool,
    /// Save what is proven, or the answers to --file, to this file, and go on from it if it exists
    #[arg(long, env = "KALAH_CHECKPOINT", value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between saves, and between lines of progress when stderr is no terminal
    #[arg(long, env = "KALAH_INTERVAL", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    interval: Duration,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(crate) fn run(args: &Args, matches: &ArgMatches) -> Result<()> {
    if !args.words.is_empty() || args.file.is_some() || args.stream {
        warn_if_typed(matches, &StartArgs::IDS, "when a position is given");
    }
    let solver = Solver::new(&args.engine.over(whole_machine())).map_err(starting_error)?;
    let mut session = Session { args, solver, counted: Duration::ZERO, cancel: None, saved: Ok(()) };
    let position = match (&args.words[..], &args.file, args.stream) {
        (words, None, false) => args.engine.start.position_or_start(words)?,
        ([], Some(path), false) => {
            let mut rows = file::rows(path)?;
            match &rows.by_ref().take(2).collect::<Result<Vec<_>>>()?[..] {
                [(_, Ok(only))] => *only,
                first => {
                    return file::solve_all(
                        args,
                        path,
                        first.iter().cloned().map(Ok).chain(rows),
                        session.solver,
                    );
                }
            }
        }
        ([], None, true) => {
            ensure!(
                args.checkpoint.is_none(),
                Usage::new("--checkpoint is for one position or a file, not a stream")
            );
            return stream::answer_each_line(|position| session.answer(position));
        }
        _ => bail!(Usage::new("give only one of a position, --file and --stream")),
    };
    let interrupt = Interrupt::watch()?;
    session.cancel = Some(Arc::clone(&interrupt.flag));
    writeln!(io::stdout(), "{}", session.answer(&position)?)?;
    session.saved?;
    interrupt.end_if_signalled()
}

impl Args {
    fn query(&self) -> Query {
        let mut query = Query::default();
        (query.all_moves, query.line, query.outcome, query.pie) =
            (self.all_moves, true, self.outcome, self.pie);
        // The reserve covers the time between two readings of the clock, and printing.
        query.budget =
            self.engine.budget.map(|budget| budget.mul_f64(0.93).saturating_sub(Duration::from_millis(5)));
        query
    }

    /// The options that change what is printed of a position, as they are typed.
    fn answer_options(&self) -> String {
        let settings = self.engine.over(Default::default());
        let flags = [
            (self.all_moves, "--all-moves"),
            (self.outcome, "--outcome"),
            (self.pie, "--pie"),
            (self.json, "--json"),
        ];
        let mut words = vec![format!("--capture {}", settings.capture)];
        words.extend(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_string()));
        words.extend(self.engine.budget.map(|budget| format!("--budget {}", budget.as_secs_f64())));
        words.extend(
            settings.depth.map(|depth| format!("--depth {depth} --evaluation {}", settings.evaluation)),
        );
        words.join(" ")
    }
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
        let mut query = args.query();
        let whole = query.budget;
        let left = || whole.map(|budget| budget.saturating_sub(process_cpu() - counted));
        self.solver.prepare(position.bowls(), left()).map_err(starting_error)?;
        if let Some(path) = &args.checkpoint {
            let warn = |error| note(format_args!("player: {error}"));
            self.solver.open_checkpoint(path, position, args.interval, warn).map_err(starting_error)?;
        }
        let status = Status::new(args.interval);
        let shown = status.clone();
        query.progress = Some(Arc::new(move |progress| shown.show_proof(progress)));
        (query.budget, query.cancel) = (left(), self.cancel.clone());
        let mut solution = self.solver.try_solve(position, &query)?;
        self.saved = self.solver.close_checkpoint();
        status.clear();
        solution.cpu = process_cpu() - counted;
        let printed = answer::printed(args, position, &solution);
        self.counted = process_cpu();
        printed
    }
}
