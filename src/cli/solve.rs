//! `player solve`.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, bail};
use clap::builder::FalseyValueParser;
use indicatif::{HumanCount, ProgressBar};
use kalah::{Position, Progress, Query, Solution, Solver, Worth, tools::process_cpu};
use serde::Serialize;

use super::{
    game::trace,
    options::{Options, starting_error},
    positions,
    usage::Usage,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The counts and the side to move [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Solve each position of this file, one a line (- for stdin)
    #[arg(long, env = "KALAH_FILE")]
    file: Option<PathBuf>,
    /// Value every legal move
    #[arg(long, env = "KALAH_ALL_MOVES", value_parser = FalseyValueParser::new())]
    all_moves: bool,
    /// Print one JSON object a position
    #[arg(long, env = "KALAH_JSON", value_parser = FalseyValueParser::new())]
    json: bool,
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
    let positions = match &args.file {
        Some(_) if !args.words.is_empty() => bail!(Usage::new("give a position or --file, not both")),
        Some(file) => positions::read(file)?,
        None => vec![options.position_or_start(&args.words)?],
    };
    let mut solver = Solver::new(&options.for_analysis()).map_err(starting_error)?;
    let mut query = Query::default();
    (query.all_moves, query.line) = (args.all_moves, true);
    let mut counted = Duration::ZERO;
    for position in &positions {
        // The reserve covers the time between two readings of the clock, and printing.
        let left = || {
            options.budget.map(|budget| {
                budget.mul_f64(0.93).saturating_sub(process_cpu() - counted + Duration::from_millis(5))
            })
        };
        solver.prepare(position.bowls(), left()).map_err(starting_error)?;
        let spinner = ProgressBar::new_spinner();
        (query.budget, query.progress) = (left(), Some(shown_on(spinner.clone())));
        let solution = solver.solve(position, &query);
        spinner.finish_and_clear();
        let cpu = (process_cpu() - counted).as_secs_f64();
        if options.trace {
            solution.line.iter().try_fold(*position, |position, &bowl| {
                trace(&position, bowl, options.capture())?;
                anyhow::Ok(position.play(bowl, options.capture())?)
            })?;
        }
        let text =
            if args.json { as_json(position, &solution, cpu)? } else { as_text(position, &solution, cpu) };
        writeln!(io::stdout(), "{text}")?;
        counted = process_cpu();
    }
    Ok(())
}

/// The spinner draws only on a terminal.
fn shown_on(spinner: ProgressBar) -> Arc<dyn Fn(Progress) + Send + Sync> {
    Arc::new(move |Progress { nodes, table_stones, .. }| {
        if !spinner.is_hidden() {
            let seconds = spinner.elapsed().as_secs();
            spinner.set_message(format!(
                "{seconds} s, {} nodes, endgame table of {table_stones} stones",
                HumanCount(nodes)
            ));
            spinner.tick();
        }
    })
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
