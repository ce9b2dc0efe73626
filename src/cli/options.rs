//! The options that the commands share. A course referee passes none, so each is also an environment variable.

use std::{num::NonZero, path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use clap::{builder::FalseyValueParser, value_parser};
use kalah::{
    Algorithm, Capture, EngineError, Evaluation, Pace, Position, Settings, Style, tools::usage::Usage,
};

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
#[command(next_help_heading = "Shared options")]
pub(crate) struct Options {
    /// Bowls a side, 1 to 8 [default: 6]
    #[arg(long, global = true, env = "KALAH_BOWLS", value_name = "N")]
    bowls: Option<usize>,
    /// Stones in each bowl at the start [default: 4]
    #[arg(long, global = true, env = "KALAH_STONES", value_name = "N")]
    stones: Option<u32>,
    #[arg(long = "capture", global = true, env = "KALAH_CAPTURE", value_name = "empty|opposite")]
    #[arg(help = format!("Whether a capture needs stones opposite [default: {DEFAULT_CAPTURE}, until a move disproves it]"))]
    pub named_capture: Option<Capture>,
    /// Start here instead: the counts in order, then the side to move
    #[arg(long, global = true, env = "KALAH_POSITION")]
    position: Option<Position>,
    /// CPU for the whole game, for each position solved, or for perft [default: 120 in a game]
    #[arg(long, global = true, env = "KALAH_BUDGET", value_name = "SECONDS", value_parser = seconds)]
    pub budget: Option<Duration>,
    /// The most memory to use [default: 512 in a game, otherwise half of what is free]
    #[arg(long, global = true, env = "KALAH_MEMORY", value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Threads for tables and proofs [default: 1 in a game, otherwise all cores]
    #[arg(long, global = true, env = "KALAH_THREADS", value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Look this many moves ahead and no further, with no book, table or proof
    #[arg(long, global = true, env = "KALAH_DEPTH", value_name = "N", value_parser = value_parser!(u32).range(1..=200))]
    depth: Option<u32>,
    /// Strength in a game
    #[arg(long, global = true, env = "KALAH_LEVEL", default_value_t = 10, value_name = "1..10")]
    #[arg(value_parser = value_parser!(u8).range(1..=10))]
    level: u8,
    /// The depth-limited search: minimax, alphabeta, negascout or mtdf
    #[arg(long, global = true, env = "KALAH_ALGORITHM", default_value_t, value_name = "NAME")]
    algorithm: Algorithm,
    /// The evaluation of that search: learned, handmade or difference
    #[arg(long, global = true, env = "KALAH_EVALUATION", default_value_t, value_name = "NAME")]
    evaluation: Evaluation,
    /// How unproven moves share the budget: simple, defensive, aggressive or adaptive
    #[arg(long, global = true, env = "KALAH_PACE", default_value_t, value_name = "NAME")]
    pace: Pace,
    /// Play for the opponent's mistakes, or only the proven best
    #[arg(long, global = true, env = "KALAH_STYLE", default_value_t, value_name = "cunning|perfect")]
    style: Style,
    /// What cunning may give up of its first proven value [default: 4 from a lost start, otherwise 0]
    #[arg(long, global = true, env = "KALAH_RISK", value_name = "STONES")]
    risk: Option<u32>,
    /// Fixes the random choices [default: a new one each game; 0 for training]
    #[arg(long, global = true, env = "KALAH_SEED", value_name = "N")]
    seed: Option<u64>,
    /// Use no opening book
    #[arg(long, global = true, env = "KALAH_NO_BOOK", value_parser = FalseyValueParser::new())]
    no_book: bool,
    /// A folder of endgame tables stored by `player tables`
    #[arg(long, global = true, env = "KALAH_TABLES", value_name = "DIR")]
    pub tables: Option<PathBuf>,
    /// Write a CSV row for each move of a game
    #[arg(long, global = true, env = "KALAH_STATS", value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Print each delta, the running value and the board to stderr
    #[arg(long, global = true, env = "KALAH_TRACE", value_parser = FalseyValueParser::new())]
    pub trace: bool,
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= LONGEST_BUDGET);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds above 0 and at most 1e9, such as 0.5")
}

impl Options {
    pub(crate) fn capture(&self) -> Capture {
        self.named_capture.unwrap_or(DEFAULT_CAPTURE)
    }

    /// The position spelt by `words`, or without any, where a game would start.
    pub(crate) fn position_or_start(&self, words: &[String]) -> Result<Position> {
        match words {
            [] => self.start(USUAL_BOWLS, USUAL_STONES),
            _ => words.join(" ").parse().context(Usage::new("bad position")),
        }
    }

    /// Where a game starts, given the board that is meant if none was named.
    pub(crate) fn start(&self, bowls: usize, stones: u32) -> Result<Position> {
        let start = || Position::start(self.bowls.unwrap_or(bowls), self.stones.unwrap_or(stones));
        self.position.map_or_else(start, Ok).context(Usage::new("no such board"))
    }

    pub(crate) fn for_game(&self) -> Settings {
        let mut settings = Settings::default();
        settings.capture = self.capture();
        settings.budget = self.budget.unwrap_or(settings.budget);
        settings.memory = self.memory.map_or(settings.memory, |memory| memory as usize);
        settings.threads = self.threads.map_or(settings.threads, usize::from);
        (settings.depth, settings.level) = (self.depth, self.level);
        (settings.algorithm, settings.evaluation, settings.pace) =
            (self.algorithm, self.evaluation, self.pace);
        (settings.style, settings.risk) = (self.style, self.risk);
        settings.seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        (settings.book, settings.tables) = (!self.no_book, self.tables.clone());
        settings
    }

    /// Outside a game, the defaults take what the machine has.
    pub(crate) fn for_analysis(&self) -> Settings {
        let mut settings = self.for_game();
        if self.memory.is_none() {
            settings.memory = Settings::half_of_free_memory().unwrap_or(4 * settings.memory);
        }
        if self.threads.is_none() {
            settings.threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        }
        settings.seed = self.seed.unwrap_or(0);
        settings
    }
}

/// A stored table that cannot be used is a bad input, and so exits with 2.
pub(crate) fn starting_error(error: EngineError) -> anyhow::Error {
    match error {
        EngineError::Table(error) => Usage::new(error.to_string()).into(),
        other => other.into(),
    }
}
