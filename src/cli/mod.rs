//! The command line: one game by default, or a subcommand.

mod game;
mod interrupt;
mod lines;
mod options;
mod perft;
mod positions;
mod progress;
mod rebuild;
mod solve;
mod stderr;
mod stream;
mod unused;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use kalah::{
    Side,
    tools::{self, protocol::Protocol, usage},
};
use options::Options;

const EXAMPLES: &str = "\
Examples:
  player MIN                                  play first, one move a line on stdin and stdout
  KALAH_CAPTURE=opposite player MAX           every option is also a variable
  player --protocol manchester                play under Manchester's ManKalah.jar
  player --protocol kgp --connect HOST:PORT   play on a kgp server
  player solve --all-moves                    what each first move is worth
  player solve '0 3 10 0 1 7 7 1 2 4 0 3 0 10 MIN' --json
  player perft 8                              count the sequences of eight moves";

/// A perfect Kalah player and solver.
#[derive(Parser)]
#[command(name = "player", version, after_help = EXAMPLES)]
#[command(
    override_usage = "player MIN|MAX [OPTIONS]\n       player --protocol NAME [OPTIONS]\n       player <COMMAND> [OPTIONS]"
)]
struct Cli {
    /// The side to play: MIN moves first
    #[arg(value_name = "MIN|MAX")]
    side: Option<Side>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: game::Args,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Prove the value of a position
    Solve(solve::Args),
    /// Count the sequences of exactly DEPTH moves
    Perft(perft::Args),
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
    let matches = command.get_matches_mut();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let is_game = cli.command.is_none();
    if cli.side.is_some() && !is_game {
        command.error(ErrorKind::ArgumentConflict, "give a side or a command, not both").exit();
    }
    if cli.side.is_none() && is_game && cli.game.protocol == Protocol::Course {
        command
            .error(ErrorKind::MissingRequiredArgument, "give MIN or MAX, a --protocol or a command")
            .exit();
    }
    unused::warn(&matches, cli.game.protocol);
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

fn run(Cli { side, command, game, options }: Cli) -> Result<()> {
    match command {
        None => game::play(side, &game, &options),
        Some(Command::Solve(args)) => solve::run(&args, &options),
        Some(Command::Perft(args)) => perft::run(&args, &options),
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
