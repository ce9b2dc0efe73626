//! The rules and limits under which players take their seats.

use std::{env, net::Ipv4Addr, path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use kalah::{Capture, Position, Side, protocol::Protocol};
use serde::{Deserialize, Serialize};

use crate::{
    process::Settings,
    support::{
        seconds::{is_duration, parse_seconds},
        usage::Usage,
    },
};

/// What `player` takes for itself, in MiB, unless it is told otherwise.
const PLAYER_MEMORY: u64 = 512;

/// Every option of one game.
#[derive(clap::Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[group(id = "game-options")]
#[serde(default)]
pub(crate) struct Options {
    /// Bowls a side, 1 to 8
    #[arg(long, value_name = "N", default_value_t = Options::default().bowls)]
    pub bowls: usize,
    /// Stones in each bowl at the start
    #[arg(long, value_name = "N", default_value_t = Options::default().stones)]
    pub stones: u32,
    /// When a last stone in an empty bowl is captured: always (empty), or only with stones opposite (opposite)
    #[arg(long, value_name = "RULE", default_value_t)]
    pub capture: Capture,
    /// Start from here, as in "4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN"; programs must read KALAH_POSITION
    #[arg(long)]
    pub position: Option<Position>,
    /// The pie rule: MIN's first move earns no extra turn, and MAX may then swap sides in place of moving
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pie: bool,
    /// Each program's CPU for the whole game, with all that it starts
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().budget, value_parser = parse_seconds)]
    pub budget: f64,
    /// Each program's time for one move; waiting for a core does not count [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_time: Option<f64>,
    /// Each program's resident memory
    #[arg(long, value_name = "MIB", default_value_t = Options::default().memory)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    pub memory: u64,
    /// How long a program that is to move may use no CPU
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().silence, value_parser = parse_seconds)]
    pub silence: f64,
    /// Run each program under bubblewrap: no network, and no files but the system's and a copy of its own
    #[arg(long)]
    pub sandbox: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub process: Settings,
    /// Seeds the built-in opponents
    #[arg(long, value_name = "N", default_value_t)]
    pub seed: u64,
    /// Keep each program's stderr in this folder
    #[arg(long, value_name = "DIR")]
    pub logs: Option<PathBuf>,
    /// Leave programs to their own idea of the capture rule, as a course's referee does.
    #[arg(skip)]
    #[serde(skip)]
    pub capture_is_untold: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            bowls: 6,
            stones: 4,
            capture: Capture::default(),
            position: None,
            pie: false,
            budget: 120.0,
            move_time: None,
            memory: 2048,
            silence: 30.0,
            sandbox: false,
            process: Settings::default(),
            seed: 0,
            logs: None,
            capture_is_untold: false,
        }
    }
}

impl Options {
    /// The position that the game starts from. It fails if the options make no game.
    pub(crate) fn start(&self) -> Result<Position> {
        let move_time = self.move_time.map(|seconds| ("move time", seconds));
        for (name, seconds) in
            [("budget", self.budget), ("silence", self.silence)].into_iter().chain(move_time)
        {
            ensure!(is_duration(seconds), Usage::new(format!("the {name} cannot be {seconds} seconds")));
        }
        let start = match self.position {
            Some(position) => position,
            None => Position::start(self.bowls, self.stones).context(Usage::new("no such board"))?,
        };
        ensure!(!start.is_over(), Usage::new("the game is already over in that position"));
        ensure!(
            !self.pie || start.mover() == Side::Min,
            Usage::new("--pie needs a position with MIN to move")
        );
        Ok(start)
    }

    pub(super) fn cpu_limit(&self) -> Duration {
        Duration::from_secs_f64(self.budget)
    }

    pub(super) fn move_limit(&self) -> Option<Duration> {
        self.move_time.map(Duration::from_secs_f64)
    }

    /// The variables that tell a program the rules; one without a value is removed.
    pub(crate) fn variables(&self, start: Position, protocol: Protocol) -> Vec<(String, Option<String>)> {
        let usual = Position::start(start.bowls(), self.stones) == Ok(start);
        let mut variables = vec![
            ("KALAH_BOWLS", Some(start.bowls().to_string())),
            ("KALAH_STONES", Some(self.stones.to_string())),
            ("KALAH_CAPTURE", (!self.capture_is_untold).then(|| self.capture.to_string())),
            ("KALAH_BUDGET", Some(self.budget.to_string())),
            ("KALAH_POSITION", (!usual).then(|| start.to_string())),
        ];
        let only_if = |holds: bool, name, value: String| holds.then_some((name, Some(value)));
        variables.extend(self.move_time.map(|seconds| ("KALAH_MOVE_TIME", Some(seconds.to_string()))));
        variables.extend(only_if(protocol != Protocol::Course, "KALAH_PROTOCOL", protocol.to_string()));
        variables.extend(only_if(protocol != Protocol::Course, "KALAH_PIE", u8::from(self.pie).to_string()));
        variables.extend(only_if(protocol == Protocol::Kgp, "KGP_HOST", Ipv4Addr::LOCALHOST.to_string()));
        let inherited = env::var("KALAH_MEMORY").ok().and_then(|text| text.parse::<u64>().ok());
        if self.memory < inherited.unwrap_or(0).max(PLAYER_MEMORY) {
            variables.push(("KALAH_MEMORY", Some(self.memory.to_string())));
        }
        variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
