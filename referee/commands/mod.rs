//! The command line: one game by default, or a subcommand.

mod check;
mod game;
mod options;
mod report;
mod review;
mod serve;
mod stats;
mod tournament;
mod tune;
mod worker;

use std::{path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use crate::{process, support::usage};

const EXAMPLES: &str = "\
Examples:
  referee ./player ./mine                 one game; ./player is MIN and moves first
  referee human level:3                   play in the terminal
  referee check ./mine                    is it fit to hand in?
  referee tournament class/ --out run     every player in a folder against every other
  referee serve                           play and study in the browser";

/// Runs games, tournaments and CPU-budget tuning between Kalah players.
#[derive(Parser)]
#[command(name = "referee", version, after_help = EXAMPLES)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: game::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Show the stones lost by each move of a recorded game
    Review(review::Args),
    /// Say whether players are fit to hand in
    Check(check::Args),
    /// Play many players against each other
    Tournament(Box<tournament::Args>),
    /// Show the standings of a tournament
    Report(report::Args),
    /// Find the strongest parameters that fit a CPU budget
    Tune(Box<tune::Args>),
    /// Turn counts of results into Elo, LOS and an SPRT verdict
    Stats(stats::Args),
    /// Play and study games in the browser
    Serve(serve::Args),
    /// Play a share of a tournament, as a task of a Slurm job array
    #[command(hide = true)]
    Worker(worker::Args),
    /// Write man pages and shell completions
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

pub(crate) fn main() -> ExitCode {
    if process::supervise_if_asked() {
        return ExitCode::SUCCESS;
    }
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => game::run(cli.game),
        Some(Command::Review(args)) => review::run(args),
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Tournament(args)) => tournament::run(*args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::Tune(args)) => tune::run(*args),
        Some(Command::Stats(args)) => stats::run(args),
        Some(Command::Serve(args)) => serve::run(args),
        Some(Command::Worker(args)) => worker::run(args),
        Some(Command::Manual { folder }) => kalah::support::manual::write(Cli::command(), &folder),
    };
    usage::exit_code("referee", outcome)
}
