//! The command line: one game by default, or a subcommand.

mod follower;
mod game;
mod options;
mod positions;
mod protocol;
mod rebuild;
mod solve;
mod stats;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use kalah::{
    Side,
    tools::{self, encoding, usage},
};
use options::Options;

const EXAMPLES: &str = "\
Examples:
  player MIN                                  play first, one move a line on stdin and stdout
  KALAH_CAPTURE=opposite player MAX           every option is also a variable
  player solve --all-moves                    what each first move is worth
  player solve '0 3 10 0 1 7 7 1 2 4 0 3 0 10 MIN' --json
  player perft 8                              count the sequences of eight moves";

/// A perfect Kalah player and solver.
#[derive(Parser)]
#[command(name = "player", version, after_help = EXAMPLES, subcommand_negates_reqs = true)]
#[command(override_usage = "player MIN|MAX [OPTIONS]\n       player <COMMAND> [OPTIONS]")]
struct Cli {
    /// The side to play: MIN moves first
    #[arg(value_name = "MIN|MAX", required = true)]
    side: Option<Side>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Prove the value of a position
    Solve(solve::Args),
    /// Count the sequences of exactly DEPTH moves
    Perft {
        #[arg(value_parser = clap::value_parser!(u32).range(0..=200))]
        depth: u32,
        /// The counts and the side to move [default: the start]
        #[arg(value_name = "POSITION")]
        words: Vec<String>,
    },
    /// Do a fixed amount of work, and print the nodes and the nodes a second
    Bench {
        /// The vector instructions to use [default: the widest]
        #[arg(long, env = "KALAH_VECTOR", value_parser = tools::vector_levels())]
        vector: Option<String>,
    },
    /// Store an endgame table for --tables
    Tables(rebuild::TablesArgs),
    /// Compute the opening books that the player embeds
    Book(rebuild::BookArgs),
    /// Train the networks that the player embeds
    Train(rebuild::TrainArgs),
    /// Write man pages and shell completions
    #[cfg(feature = "referee")]
    #[command(hide = true)]
    Manual { folder: std::path::PathBuf },
}

pub(crate) fn main() -> ExitCode {
    let mut command = without_empty_variables(Cli::command());
    let cli = Cli::from_arg_matches(&command.get_matches_mut()).unwrap_or_else(|error| error.exit());
    if cli.side.is_some() && cli.command.is_some() {
        command.error(ErrorKind::ArgumentConflict, "give a side or a command, not both").exit();
    }
    let is_game = cli.command.is_none();
    match run(cli) {
        // A reader that has seen enough, such as `head`, is no failure; a referee that has left is.
        Err(error)
            if !is_game
                && error
                    .downcast_ref()
                    .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        outcome => usage::exit_code("player", outcome),
    }
}

/// `KALAH_DEPTH=` means what leaving it unset does.
fn without_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty =
        |arg: &clap::Arg| arg.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
    command
        .mut_args(|arg| if is_empty(&arg) { arg.env(None) } else { arg })
        .mut_subcommands(without_empty_variables)
}

fn run(Cli { side, command, options }: Cli) -> Result<()> {
    match command {
        None => game::play(side.context("no side was named")?, &options),
        Some(Command::Solve(args)) => solve::run(&args, &options),
        Some(Command::Perft { depth, words }) => {
            let count = kalah::perft(&options.position_or_start(&words)?, options.capture(), depth);
            Ok(writeln!(io::stdout(), "{count}")?)
        }
        Some(Command::Bench { vector }) => {
            let before = tools::process_cpu();
            let nodes = tools::bench(vector.as_deref())?;
            let seconds = (tools::process_cpu() - before).as_secs_f64();
            Ok(writeln!(io::stdout(), "{nodes} nodes\n{:.0} nodes a second", nodes as f64 / seconds)?)
        }
        Some(Command::Tables(args)) => rebuild::tables(&args, &options),
        Some(Command::Book(args)) => rebuild::book(&args, &options),
        Some(Command::Train(args)) => rebuild::train(&args, &options),
        #[cfg(feature = "referee")]
        Some(Command::Manual { folder }) => tools::manual::write(Cli::command(), &folder),
    }
}

/// Writes a line to stderr. If that is closed, the game or the work goes on.
fn note(message: impl std::fmt::Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
