//! What a tournament is: its rules, its plan and its players, as `RUN/tournament.json` holds them.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use kalah::Position;
use serde::{Deserialize, Serialize};

use super::id::GameId;
use crate::{
    entry::LeftOut,
    game,
    player::{Player, Role},
    stats::Sprt,
    support::usage::Usage,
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
    /// Whether a Swiss goes by projected points. One that an older referee began goes by the points won.
    #[serde(default)]
    pub projects_swiss: bool,
    /// The games that no longer count. Each is played again under a new id.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub annulled: BTreeSet<GameId>,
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
            projects_swiss: true,
            annulled: BTreeSet::new(),
        }
    }

    /// At least one player. An examiner of an older run may share its name with an entrant.
    pub(crate) fn players_named(&self, name: &str) -> Result<Vec<usize>> {
        let names: Vec<&str> = self.players.iter().map(|player| player.name.as_str()).collect();
        // A shell completes a name to a path.
        let bare =
            if names.contains(&name) { name } else { name.trim_start_matches("./").trim_end_matches('/') };
        ensure!(names.contains(&bare), Usage::new(format!("the player {name:?} is none of {names:?}")));
        Ok((0..names.len()).filter(|&player| names[player] == bare).collect())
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

    /// Its folder as a path from the run's, if it plays from a copy that the run keeps.
    pub(super) fn kept_copy(&self) -> Option<PathBuf> {
        let (folder, copy) = (self.command()?.folder.as_ref()?, Path::new("builds").join(&self.fingerprint));
        let run_folder = folder.ancestors().find(|ancestor| ancestor.ends_with(&copy))?.parent()?.parent()?;
        Some(folder.strip_prefix(run_folder).ok()?.to_owned())
    }

    /// Fails if its files are no longer those that its games are filed under.
    pub(super) fn ensure_unchanged(&self) -> Result<()> {
        let plays_in_place = self.is_program() && self.status.is_ready() && self.kept_copy().is_none();
        let changed = "has changed since it was entered; put it back, or run the tournament with --update";
        ensure!(
            !plays_in_place || self.agent.fingerprint(None)? == self.fingerprint,
            Usage::new(format!("{:?} {changed}", self.name))
        );
        Ok(())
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
