//! What a tournament is: its rules, its plan and its players, as `RUN/tournament.json` holds them.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, ensure};
use kalah::Position;
use serde::{Deserialize, Serialize};

use super::schedule::{GameId, salt_of};
use crate::{
    entry::LeftOut,
    game,
    player::{Player, Role, fingerprint::digest},
    stats::Sprt,
    support::{files::unique_name, usage::Usage},
};

pub(crate) const VERSION: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub version: u32,
    pub game: game::Options,
    pub plan: Plan,
    pub marking: Marking,
    pub players: Vec<Player>,
    /// What was in a class and is no player.
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
    /// The opening of each round so far.
    pub openings: Vec<Position>,
    /// The matches of each Swiss round so far.
    pub swiss: Vec<Vec<Match>>,
    /// What stands for the rules in each game's id.
    pub salt: String,
    /// The secret from which the players' aliases are made.
    pub alias_key: String,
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
    pub grade_rounds: u32,
    /// Whether `referee tune` made the folder.
    pub tuning: bool,
}

/// What a run's marks rest on, besides its examiners.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Marking {
    /// Seeds the examiners. Whoever knows it can rehearse the graded games.
    pub seed: u64,
    /// The share of the stones that earns 100.
    pub full_share: f64,
    /// The first graded game of each player that has 100 whatever its share.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub full_marks: BTreeSet<GameId>,
}

/// A number that nobody can guess, and that any reader of JSON holds exactly.
pub(crate) fn draw_secret() -> Result<u64> {
    Ok(getrandom::u64().map_err(|why| anyhow!("cannot draw a random number: {why}"))? >> 11)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// Everyone meets everyone in each round
    #[strum(to_string = "round robin")]
    RoundRobin,
    /// The first player meets all the others; or, with --against, every player meets those opponents
    #[strum(to_string = "gauntlet")]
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
            salt: salt_of(&game),
            alias_key: format!("{}-{:x}", unique_name(), fastrand::u64(..)),
            game,
            plan,
            players,
            marking: Marking::default(),
            left_out: Vec::new(),
            openings: Vec::new(),
            swiss: Vec::new(),
            annulled: BTreeSet::new(),
        }
    }

    /// Fails for what no referee writes.
    pub(super) fn of(keys: serde_json::Value) -> Result<Manifest> {
        let manifest: Manifest = serde_json::from_value(keys)?;
        manifest.validate().map(|()| manifest)
    }

    /// The same tournament under other rules, before any game is played.
    pub(crate) fn under(self, game: game::Options) -> Manifest {
        Manifest { salt: salt_of(&game), game, ..self }
    }

    /// At least one player, by its name or its student's id. An examiner may share its name with an entrant.
    pub(crate) fn players_named(&self, name: &str) -> Result<Vec<usize>> {
        let those = |is_meant: &dyn Fn(&Player) -> bool| {
            let found = Vec::from_iter((0..self.players.len()).filter(|&at| is_meant(&self.players[at])));
            (!found.is_empty()).then_some(found)
        };
        let names = Vec::from_iter(self.players.iter().map(|player| &player.name));
        those(&|player| player.name == name)
            // A shell completes a name to a path.
            .or_else(|| those(&|player| player.name == name.trim_start_matches("./").trim_end_matches('/')))
            .or_else(|| those(&|player| player.students.iter().any(|student| student.id == name)))
            .ok_or_else(|| Usage::new(format!("the player {name:?} is none of {names:?}")).into())
    }

    /// A name such as `K7Q-2MX`, which the player keeps for the whole run and which gives nothing of it away.
    pub(crate) fn alias(&self, player: usize) -> String {
        const SYMBOLS: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
        let bits = digest([&self.alias_key, &self.players[player].name]);
        let symbols =
            String::from_iter((0..6).map(|at| char::from(SYMBOLS[(bits >> (5 * at)) as usize % 32])));
        format!("{}-{}", &symbols[..3], &symbols[3..])
    }

    /// Those of a role that are not held, and so have games.
    pub(crate) fn playing(&self, role: Role) -> Vec<usize> {
        Vec::from_iter(
            self.in_role(role).into_iter().filter(|&player| !self.players[player].status.is_held()),
        )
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
    pub(crate) fn ensure_unchanged(&self) -> Result<()> {
        let plays_in_place = self.is_program() && self.status.is_ready() && self.kept_copy().is_none();
        let changed = "has changed since it was entered; put it back, or run the tournament with --update";
        ensure!(
            !plays_in_place || self.agent.fingerprint(None)? == self.fingerprint,
            Usage::new(format!("{:?} {changed}", self.name))
        );
        Ok(())
    }
}
