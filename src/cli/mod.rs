//! The command line: one game by default, or a subcommand.

mod checks;
mod game;
mod options;
mod precompute;
mod solve;
mod streams;

use std::{io, process::ExitCode, time::Duration};

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use kalah::{Side, input, protocol::Protocol, support::usage};
use nix::time::ClockId;

const EXAMPLES: &str = "\
Examples:
  player MIN                                  play first, one move a line on stdin and stdout
  KALAH_CAPTURE=opposite player MAX           every option is also a variable
  player --protocol manchester                play under Manchester's ManKalah.jar
  player --protocol kgp --connect HOST:PORT   play on a kgp server
  player --protocol bth --connect HOST:PORT   play on Blekinge's server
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
    #[arg(value_name = "MIN|MAX", value_parser = input::name::<Side>)]
    side: Option<Side>,
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    game: game::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Prove the value of a position
    Solve(solve::Args),
    /// Count the sequences of exactly DEPTH moves
    Perft(checks::PerftArgs),
    /// Do a fixed amount of work, and print the nodes and the nodes a second
    Bench(options::VectorArgs),
    /// Store an endgame table for --tables
    Tables(precompute::TablesArgs),
    /// Compute the opening books that the player embeds
    Book(precompute::BookArgs),
    /// Train the networks that the player embeds
    Train(precompute::TrainArgs),
    /// Write man pages and shell completions
    #[cfg(feature = "referee")]
    #[command(hide = true)]
    Manual { folder: std::path::PathBuf },
}

pub(crate) fn main() -> ExitCode {
    let mut command = without_empty_variables(Cli::command());
    if std::env::args_os().nth(1).is_some_and(|word| command.find_subcommand(word).is_some()) {
        // A command reads only its own variables, so a game's cannot make it fail.
        command = command.mut_args(|arg| arg.env(None));
    }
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
    let misplaced = command.get_arguments().find(|arg| {
        !is_game
            && matches.ids().any(|id| id == arg.get_id())
            && options::is_typed(&matches, arg.get_id().as_str())
    });
    if let Some(option) = misplaced.and_then(clap::Arg::get_long) {
        let advice = format!("a command's options come after its name, but --{option} comes before it");
        command.error(ErrorKind::ArgumentConflict, advice).exit();
    }
    match run(cli, matches.subcommand().map_or(&matches, |(_, own)| own)) {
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

fn run(Cli { side, command, game }: Cli, matches: &ArgMatches) -> Result<()> {
    match command {
        None => game::play(side, &game, matches),
        Some(Command::Solve(args)) => solve::run(&args, matches),
        Some(Command::Perft(args)) => checks::perft(&args, matches),
        Some(Command::Bench(args)) => checks::bench(&args),
        Some(Command::Tables(args)) => precompute::tables(&args),
        Some(Command::Book(args)) => precompute::book(&args),
        Some(Command::Train(args)) => precompute::train(&args),
        #[cfg(feature = "referee")]
        Some(Command::Manual { folder }) => kalah::support::manual::write(Cli::command(), &folder),
    }
}

/// The CPU that this process has used, user and system, on all its threads.
fn process_cpu() -> Duration {
    ClockId::CLOCK_PROCESS_CPUTIME_ID.now().expect("a process can read its own CPU clock").into()
}
