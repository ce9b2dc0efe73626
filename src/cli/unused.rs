//! Warns of options that were typed for a command which does not use them.
//!
//! Every command accepts every shared option, and scripts rely on that, so an unused one is no error. Variables
//! get no warning, since they are set for all commands at once.

use clap::{ArgMatches, Args, Command, parser::ValueSource};
use kalah::tools::protocol::Protocol;

use super::{game, options::Options, stderr::note};

const BOARD: &[&str] = &["bowls", "stones", "position"];
const SEARCH: &[&str] = &["capture", "memory", "threads", "tables", "algorithm", "evaluation"];
const ANALYSIS: &[&str] = &["budget", "depth", "no-book"];
const ANY_GAME: &[&str] = &["protocol", "move-time", "level", "seed"];
const WHOLE_GAME: &[&str] = &["pace", "style", "risk", "cunning-time", "stats", "trace"];

pub(crate) fn warn(matches: &ArgMatches, protocol: Protocol) {
    let (what, used) = match matches.subcommand() {
        Some((name, own)) => (format!("`{name}`"), used_by_command(name, own)),
        None => (format!("a game under the {protocol} protocol"), used_by_game(protocol)),
    };
    let shared = game::Args::augment_args(Options::augment_args(Command::new("player")));
    for option in shared.get_arguments() {
        if let Some(name) = option.get_long().filter(|name| !used.contains(name))
            && matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
        {
            note(format_args!("player: --{name} has no effect on {what}"));
        }
    }
}

fn used_by_game(protocol: Protocol) -> Vec<&'static str> {
    let own = match protocol {
        Protocol::Course => [BOARD, WHOLE_GAME].concat(),
        Protocol::Board => [WHOLE_GAME, &["pie"]].concat(),
        Protocol::Manchester => [BOARD, WHOLE_GAME, &["pie"]].concat(),
        Protocol::Kgp => vec!["connect"],
    };
    [SEARCH, ANALYSIS, ANY_GAME, &own].concat()
}

fn used_by_command(name: &str, own: &ArgMatches) -> Vec<&'static str> {
    let is_given = |id: &&str| {
        own.try_contains_id(id).unwrap_or(false) && own.value_source(id) != Some(ValueSource::DefaultValue)
    };
    let board = if ["words", "file", "stream"].iter().any(is_given) { &[] } else { BOARD };
    match name {
        "solve" => [board, SEARCH, ANALYSIS, &["trace"]].concat(),
        "perft" => [board, &["capture", "budget"]].concat(),
        "tables" => vec!["bowls", "position", "capture", "memory", "threads", "tables"],
        "book" => SEARCH.to_vec(),
        "train" => vec!["bowls", "position", "threads", "seed"],
        _ => Vec::new(),
    }
}
