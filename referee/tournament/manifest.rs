//! What a tournament is: its rules, its plan and its players, as `RUN/tournament.json` holds them.

use anyhow::Result;
use kalah::Position;
use serde::{Deserialize, Serialize};

use crate::{
    game,
    process::check_sandbox,
    seat::Kind,
    stats::Sprt,
    submission::{LeftOut, Origin},
};

/// Of the manifest, of the lines of games, and of the way that a game's id is made.
pub(crate) const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub version: u32,
    pub game: game::Options,
    pub plan: Plan,
    pub players: Vec<Player>,
    /// What was in a class and is no player.
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
    /// The opening of each round so far.
    pub openings: Vec<Position>,
    /// The matches of each Swiss round so far.
    pub swiss: Vec<Vec<Match>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub format: Format,
    pub rounds: u32,
    pub openings: bool,
    pub sprt: Option<Sprt>,
    /// How many matches an entrant plays against each examiner.
    #[serde(default = "one")]
    pub grade_rounds: u32,
    /// Whether `referee tune` made the folder.
    pub tuning: bool,
}

fn one() -> u32 {
    1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// Everyone meets everyone in each round
    RoundRobin,
    /// The first player meets all the others; or, with --against, every player meets those opponents
    Gauntlet,
    /// One match each in a round, against a neighbour in the standings
    Swiss,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Player {
    pub name: String,
    pub role: Role,
    pub kind: Kind,
    /// A digest of its command and its files, which tells when it was replaced.
    pub fingerprint: String,
    pub takes_position: bool,
    /// How many of its first moves a built-in opponent makes at random.
    #[serde(default)]
    pub random_moves: u8,
    /// Why it cannot play, if that is known beforehand: the end of its build log, say.
    pub failure: Option<String>,
    #[serde(flatten)]
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Entrant,
    /// Named by `--against`: it meets the entrants only.
    Opponent,
    /// One of the panel of `--grade`, whose games count for marks only.
    Examiner,
}

/// Two games with the sides swapped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Match {
    /// Indices into the manifest's players.
    pub players: [usize; 2],
    /// Counted from 1.
    pub round: u32,
    /// Whether it counts for the first player alone: a Swiss round with an odd player out has one such.
    pub one_sided: bool,
}

/// The options, if they make a game on this machine, in a form that holds from any working folder.
pub(crate) fn checked(game: &game::Options) -> Result<game::Options> {
    game.start()?;
    if game.sandbox {
        check_sandbox()?;
    }
    Ok(game::Options { logs: game.logs.as_ref().map(std::path::absolute).transpose()?, ..game.clone() })
}

impl Manifest {
    pub(crate) fn new(game: game::Options, plan: Plan, players: Vec<Player>) -> Manifest {
        Manifest {
            version: VERSION,
            game,
            plan,
            players,
            left_out: Vec::new(),
            openings: Vec::new(),
            swiss: Vec::new(),
        }
    }

    pub(crate) fn in_role(&self, role: Role) -> Vec<usize> {
        (0..self.players.len()).filter(|&player| self.players[player].role == role).collect()
    }
}

impl Match {
    pub(crate) fn counts_for(&self) -> impl Iterator<Item = usize> + use<> {
        self.players.into_iter().take(if self.one_sided { 1 } else { 2 })
    }
}

impl Player {
    /// Its name, as far as that is safe in the name of a file.
    pub(crate) fn file_name(&self) -> String {
        let plain = |c: char| if c.is_alphanumeric() { c } else { '_' };
        self.name.chars().take(24).map(plain).collect()
    }

    pub(crate) fn is_program(&self) -> bool {
        matches!(self.kind, Kind::Program(_))
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Format::RoundRobin => "round robin",
            Format::Gauntlet => "gauntlet",
            Format::Swiss => "Swiss",
        })
    }
}
