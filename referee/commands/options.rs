//! The options that several commands share, and what holds where none is given.

use std::{path::PathBuf, thread};

use anyhow::Result;
use clap::builder::FalseyValueParser;
use kalah::{Capture, Position, Side, input, protocol::Protocol};

use crate::{
    entry::{Entry, Intake},
    game::Options,
    player::Player,
    process::Settings,
    support::seconds::parse_seconds,
};

const MOST_GAMES_AT_ONCE: usize = 8;

/// The rules and limits of each game, as they were typed.
#[derive(clap::Args)]
#[group(id = "game-options")]
pub(super) struct GameArgs {
    /// Bowls a side, 1 to 16 [default: 6; manchester: 7]
    #[arg(long, value_name = "N")]
    bowls: Option<usize>,
    /// Stones in each bowl at the start [default: 4; manchester: 7; bth: 6]
    #[arg(long, value_name = "N")]
    stones: Option<u32>,
    /// When a last stone in an empty bowl is captured: always (empty), or only with stones opposite (opposite)
    /// [default: KALAH_CAPTURE; a class's own; manchester, kgp and bth: opposite; else empty]
    #[arg(long, value_name = "RULE", env = unless_empty("KALAH_CAPTURE"), value_parser = input::name::<Capture>)]
    pub capture: Option<Capture>,
    /// Start from here, as in "4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN"; programs must read KALAH_POSITION
    #[arg(long, value_parser = input::position)]
    position: Option<Position>,
    /// The pie rule: MIN's first move earns no extra turn, and MAX may then swap sides in place of moving
    #[arg(long)]
    pub pie: bool,
    /// Play without the pie rule, though a program speaks manchester
    #[arg(long, conflicts_with = "pie")]
    no_pie: bool,
    /// Each program's CPU for the whole game, with all that it starts
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().budget, value_parser = parse_seconds)]
    pub budget: f64,
    /// Each program's time for one move; waiting for a core does not count [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    move_time: Option<f64>,
    /// Each program's resident memory
    #[arg(long, value_name = "MIB", default_value_t = Options::default().memory)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    memory: u64,
    /// How long a program that is to move may use no CPU
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().silence, value_parser = parse_seconds)]
    silence: f64,
    #[command(flatten)]
    pub sandbox: SandboxArgs,
    #[command(flatten)]
    process: Settings,
    /// Seeds the built-in opponents [default: 0; a graded run draws its own]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Keep each program's stderr in this folder
    #[arg(long, value_name = "DIR")]
    logs: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(id = "sandbox-options")]
pub(super) struct SandboxArgs {
    /// Run each program under bubblewrap: no network, none of your variables, and no files but the system's and a
    /// copy of its own [default: for a class, and where two or more programs are built or marked]
    #[arg(long)]
    sandbox: bool,
    /// Run a class's programs with your rights and variables
    #[arg(long, env = "KALAH_NO_SANDBOX", value_parser = FalseyValueParser::new())]
    no_sandbox: bool,
}

impl SandboxArgs {
    /// Whether programs run in the sandbox, where it `is_needed` or not.
    pub(super) fn is_on(&self, is_needed: bool) -> bool {
        self.sandbox || is_needed && !self.no_sandbox
    }
}

/// Whether these entries are likely other people's.
pub(super) fn needs_sandbox(intake: &Intake, is_marking: bool) -> bool {
    let is_handled = |entry: &&Entry| entry.player.is_program() && (is_marking || entry.build.is_some());
    intake.entries.iter().any(|entry| entry.is_in_class)
        || intake.entries.iter().filter(is_handled).count() > 1
}

impl GameArgs {
    /// The options for games between these players, in a form that holds from any working folder. It fails
    /// unless they make a game on this machine.
    pub(super) fn options<'a>(
        &self,
        players: impl IntoIterator<Item = &'a Player>,
        needs_sandbox: bool,
    ) -> Result<Options> {
        self.options_over(&usual_rules(players), needs_sandbox)
    }

    /// As [`GameArgs::options`], with the board, the rules and the seed of `usual` where none are named.
    pub(super) fn options_over(&self, usual: &Options, needs_sandbox: bool) -> Result<Options> {
        let allows_pie = !self.no_pie && self.position.is_none_or(|position| position.mover() == Side::Min);
        let options = Options {
            bowls: self.bowls.unwrap_or(usual.bowls),
            stones: self.stones.unwrap_or(usual.stones),
            capture: self.capture.unwrap_or(usual.capture),
            position: self.position,
            pie: self.pie || usual.pie && allows_pie,
            budget: self.budget,
            move_time: self.move_time,
            memory: self.memory,
            silence: self.silence,
            sandbox: self.sandbox.is_on(needs_sandbox),
            process: self.process.clone(),
            seed: self.seed.unwrap_or(usual.seed),
            logs: self.logs.as_ref().map(std::path::absolute).transpose()?,
            capture_is_untold: false,
        };
        options.start()?;
        if options.sandbox {
            options.process.check_sandbox()?;
        }
        Ok(options)
    }
}

/// The rules that these players' protocols bring. A `course` program keeps its own board, and may know no other.
pub(super) fn usual_rules<'a>(players: impl IntoIterator<Item = &'a Player>) -> Options {
    let protocols = Vec::from_iter(players.into_iter().filter_map(Player::protocol));
    let (usual, capture) = (Options::default(), Capture::Opposite);
    match [Protocol::Course, Protocol::Manchester, Protocol::Bth, Protocol::Kgp]
        .iter()
        .find(|it| protocols.contains(it))
    {
        Some(Protocol::Manchester) => Options { bowls: 7, stones: 7, capture, pie: true, ..usual },
        Some(Protocol::Bth) => Options { stones: 6, capture, ..usual },
        Some(Protocol::Kgp) => Options { capture, ..usual },
        _ => usual,
    }
}

#[derive(clap::Args, Default)]
pub(super) struct Concurrency {
    /// How many games to play at once [default: what cores and free memory allow, at most 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    pub concurrency: Option<u16>,
}

impl Concurrency {
    /// By default there is a core for each game, and room for both its players to use all their memory.
    pub(super) fn here(&self, game: &Options) -> usize {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let free = kalah::Settings::half_of_free_memory();
        let room = free.map_or(cores, |half| half / game.memory.max(1) as usize);
        self.concurrency.map_or(cores.min(room).clamp(1, MOST_GAMES_AT_ONCE), usize::from)
    }
}

/// The variable's name, unless it has no value.
fn unless_empty(name: &'static str) -> Option<&'static str> {
    std::env::var_os(name).is_some_and(|value| !value.is_empty()).then_some(name)
}
