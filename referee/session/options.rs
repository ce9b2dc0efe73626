//! The rules and limits under which players take their seats.

use std::{env, net::Ipv4Addr, path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use kalah::{
    Capture, Position, Side,
    protocol::{Protocol, bth},
};
use serde::{Deserialize, Serialize};

use crate::{
    process::Settings,
    support::{seconds::is_duration, usage::Usage},
};

/// What `player` takes for itself, in MiB, unless it is told otherwise.
const PLAYER_MEMORY: u64 = 512;

/// Every option of one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Options {
    pub bowls: usize,
    pub stones: u32,
    pub capture: Capture,
    /// The start, in the place of `bowls` and `stones`.
    pub position: Option<Position>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pie: bool,
    /// Each program's seconds of CPU for the whole game.
    pub budget: f64,
    /// Each program's seconds for one move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_time: Option<f64>,
    /// Each program's resident MiB.
    pub memory: u64,
    /// The seconds for which a program that is to move may use no CPU.
    pub silence: f64,
    pub sandbox: bool,
    #[serde(flatten)]
    pub process: Settings,
    /// Of the built-in opponents.
    pub seed: u64,
    /// The folder for each program's stderr.
    pub logs: Option<PathBuf>,
    /// Leave programs to their own idea of the capture rule, as a course's referee does.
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
        let usual = || Position::start(self.bowls, self.stones).context(Usage::new("no such board"));
        let start = self.position.map_or_else(usual, Ok)?;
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
            // It is for a course's server, and must reach no log or record.
            ("KGP_TOKEN", None),
        ];
        let only_if = |holds: bool, name, value: String| holds.then_some((name, Some(value)));
        variables.extend(self.move_time.map(|seconds| ("KALAH_MOVE_TIME", Some(seconds.to_string()))));
        variables.extend(only_if(protocol != Protocol::Course, "KALAH_PROTOCOL", protocol.to_string()));
        variables.extend(only_if(protocol != Protocol::Course, "KALAH_PIE", u8::from(self.pie).to_string()));
        variables.extend(only_if(protocol == Protocol::Kgp, "KGP_HOST", Ipv4Addr::LOCALHOST.to_string()));
        variables.extend(only_if(
            protocol == Protocol::Bth,
            "KALAH_CONNECT",
            format!("{}:{}", Ipv4Addr::LOCALHOST, bth::PORT),
        ));
        // The player would otherwise prefer it to the referee's own address.
        variables.extend((protocol == Protocol::Kgp).then_some(("KALAH_CONNECT", None)));
        let inherited = env::var("KALAH_MEMORY").ok().and_then(|text| text.parse::<u64>().ok());
        if self.memory < inherited.unwrap_or(0).max(PLAYER_MEMORY) {
            variables.push(("KALAH_MEMORY", Some(self.memory.to_string())));
        }
        variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
