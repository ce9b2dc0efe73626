//! The groups of options that several commands take. A course referee passes none, so each is also an environment
//! variable.

use std::{num::NonZero, path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use clap::{
    ArgMatches,
    builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser},
    parser::ValueSource,
    value_parser,
};
use kalah::{
    Algorithm, Capture, EngineError, Evaluation, Position, Settings, VectorLevel, input,
    support::usage::Usage,
};

use super::streams::note;

/// Set by `make CAPTURE=opposite`.
const DEFAULT_CAPTURE: Capture = match option_env!("KALAH_DEFAULT_CAPTURE") {
    None => Capture::Empty,
    Some(name) => match name.as_bytes() {
        b"empty" => Capture::Empty,
        b"opposite" => Capture::Opposite,
        _ => panic!("CAPTURE must be empty or opposite"),
    },
};
pub(crate) const LONGEST_BUDGET: f64 = 1e9;
const USUAL_BOWLS: usize = 6;
const USUAL_STONES: u32 = 4;

#[derive(clap::Args)]
pub(crate) struct SizeArgs {
    /// Bowls a side, 1 to 16 [default: 6]
    #[arg(long, env = "KALAH_BOWLS", value_name = "N")]
    bowls: Option<usize>,
    /// Start here instead: the counts in order, then the side to move
    #[arg(long, env = "KALAH_POSITION", value_parser = input::position)]
    position: Option<Position>,
}

#[derive(clap::Args)]
pub(crate) struct StartArgs {
    /// Stones in each bowl at the start [default: 4]
    #[arg(long, env = "KALAH_STONES", value_name = "N")]
    stones: Option<u32>,
    #[command(flatten)]
    size: SizeArgs,
}

#[derive(clap::Args)]
pub(crate) struct RuleArgs {
    #[arg(long = "capture", env = "KALAH_CAPTURE", value_name = "empty|opposite", value_parser = input::name::<Capture>)]
    #[arg(help = format!("Whether a capture needs stones opposite [default: {DEFAULT_CAPTURE}]"))]
    pub named: Option<Capture>,
}

#[derive(clap::Args)]
pub(crate) struct ThreadArgs {
    /// Threads to work on [default: 1 in a game, otherwise all cores]
    #[arg(long, env = "KALAH_THREADS", value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

#[derive(clap::Args)]
pub(crate) struct VectorArgs {
    /// The vector instructions to use [default: the widest]
    #[arg(long, env = "KALAH_VECTOR", value_parser = vector_levels())]
    pub vector: Option<VectorLevel>,
}

fn vector_levels() -> impl TypedValueParser<Value = VectorLevel> {
    let levels = VectorLevel::available();
    PossibleValuesParser::new(levels.iter().map(|level| level.name()))
        .try_map(move |name| levels.iter().copied().find(|level| level.name() == name).ok_or("no such level"))
}

#[derive(clap::Args)]
pub(crate) struct TableArgs {
    #[command(flatten)]
    pub rule: RuleArgs,
    /// The most memory to use [default: 512 in a game, otherwise half of what is free]
    #[arg(long, env = "KALAH_MEMORY", value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    memory: Option<u32>,
    #[command(flatten)]
    threads: ThreadArgs,
    /// A folder of endgame tables stored by `player tables`
    #[arg(long, env = "KALAH_TABLES", value_name = "DIR")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    vector: VectorArgs,
}

#[derive(clap::Args)]
pub(crate) struct SearchArgs {
    #[command(flatten)]
    pub tables: TableArgs,
    /// The depth-limited search: minimax, alphabeta, negascout or mtdf
    #[arg(long, env = "KALAH_ALGORITHM", default_value_t, value_name = "NAME", value_parser = input::name::<Algorithm>)]
    algorithm: Algorithm,
    /// The evaluation of that search: learned, handmade or difference
    #[arg(long, env = "KALAH_EVALUATION", default_value_t, value_name = "NAME", value_parser = input::name::<Evaluation>)]
    evaluation: Evaluation,
}

// What both a game and `solve` take.
#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    #[command(flatten)]
    pub start: StartArgs,
    #[command(flatten)]
    search: SearchArgs,
    /// CPU for the whole game, or for each position solved [default: 120 in a game]
    #[arg(long, env = "KALAH_BUDGET", value_name = "SECONDS", value_parser = seconds)]
    pub budget: Option<Duration>,
    /// Look this many moves ahead and no further, with no book, table or proof
    #[arg(long, env = "KALAH_DEPTH", value_name = "N", value_parser = value_parser!(u32).range(1..=200))]
    depth: Option<u32>,
    /// Use no opening book
    #[arg(long, env = "KALAH_NO_BOOK", value_parser = FalseyValueParser::new())]
    no_book: bool,
    /// Print each delta, the running value and the board to stderr
    #[arg(long, env = "KALAH_TRACE", value_parser = FalseyValueParser::new())]
    pub trace: bool,
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= LONGEST_BUDGET);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds above 0 and at most 1e9, such as 0.5")
}

impl SizeArgs {
    pub(crate) fn bowls(&self) -> Result<usize> {
        Ok(self.start(USUAL_BOWLS, USUAL_STONES)?.bowls())
    }

    fn start(&self, bowls: usize, stones: u32) -> Result<Position> {
        let start = || Position::start(self.bowls.unwrap_or(bowls), stones);
        self.position.map_or_else(start, Ok).context(Usage::new("no such board"))
    }
}

impl StartArgs {
    pub(crate) const IDS: [&str; 3] = ["bowls", "stones", "position"];

    /// Where a game starts, given the board that is meant if none was named.
    pub(crate) fn start(&self, bowls: usize, stones: u32) -> Result<Position> {
        self.size.start(bowls, self.stones.unwrap_or(stones))
    }

    /// The position spelt by `words`, or without any, where a game would start.
    pub(crate) fn position_or_start(&self, words: &[String]) -> Result<Position> {
        match words {
            [] => self.start(USUAL_BOWLS, USUAL_STONES),
            _ => input::position(&words.join(" ")).context(Usage::new("bad position")),
        }
    }
}

impl RuleArgs {
    pub(crate) fn capture(&self) -> Capture {
        self.named.unwrap_or(DEFAULT_CAPTURE)
    }
}

impl ThreadArgs {
    pub(crate) fn over(&self, default: usize) -> usize {
        self.threads.map_or(default, usize::from)
    }
}

impl TableArgs {
    /// The settings that were asked for, with `defaults` for the rest.
    pub(crate) fn over(&self, defaults: Settings) -> Settings {
        let mut settings = defaults;
        (settings.capture, settings.tables) = (self.rule.capture(), self.tables.clone());
        settings.memory = self.memory.map_or(settings.memory, |memory| memory as usize);
        settings.vector = self.vector.vector.unwrap_or(settings.vector);
        settings.threads = self.threads.over(settings.threads);
        settings
    }
}

impl SearchArgs {
    pub(crate) fn over(&self, defaults: Settings) -> Settings {
        let mut settings = self.tables.over(defaults);
        (settings.algorithm, settings.evaluation) = (self.algorithm, self.evaluation);
        settings
    }
}

impl EngineArgs {
    pub(crate) fn rule(&self) -> &RuleArgs {
        &self.search.tables.rule
    }

    pub(crate) fn over(&self, defaults: Settings) -> Settings {
        let mut settings = self.search.over(defaults);
        settings.budget = self.budget.unwrap_or(settings.budget);
        (settings.depth, settings.book) = (self.depth, !self.no_book);
        settings
    }
}

/// The defaults outside a game, which take what the machine has.
pub(crate) fn whole_machine() -> Settings {
    let mut settings = Settings::default();
    settings.memory = Settings::half_of_free_memory().unwrap_or(4 * settings.memory);
    settings.threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    settings
}

/// Whether an option stands on the command line. A variable does not count, since it is set for all commands at once.
pub(crate) fn is_typed(matches: &ArgMatches, id: &str) -> bool {
    matches.value_source(id) == Some(ValueSource::CommandLine)
}

/// Warns of options that a command takes, but that another of its arguments leaves without effect.
pub(crate) fn warn_if_typed(matches: &ArgMatches, ids: &[&str], when: &str) {
    for id in ids.iter().filter(|id| is_typed(matches, id)) {
        note(format_args!("player: --{} has no effect {when}", id.replace('_', "-")));
    }
}

/// A file or a board that cannot be used is a bad input, and so exits with 2.
pub(crate) fn starting_error(error: EngineError) -> anyhow::Error {
    match error {
        EngineError::Table(_) | EngineError::Checkpoint(_) | EngineError::Size(_) | EngineError::TooWide => {
            Usage::new(error.to_string()).into()
        }
        other => other.into(),
    }
}
