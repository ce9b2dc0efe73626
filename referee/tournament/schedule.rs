//! Which games a manifest calls for.
//!
//! A game's id is a digest of all that decides it. Resuming and updating are therefore one thing: play the
//! ids that are not on file.

use std::{fmt, num::ParseIntError};

use anyhow::{Result, ensure};
use kalah::Position;
use serde::{Deserialize, Serialize};

use super::manifest::{Format, Manifest, Match};
use crate::{
    game::Options,
    player::{Player, Role, fingerprint::digest},
    support::usage::Usage,
};

pub(crate) const MOST_PLAYERS: usize = 1000;
pub(crate) const MOST_ROUNDS: u32 = 100_000;
const MOST_GAMES: u64 = 2_000_000;

/// The name of one game in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct GameId(pub(super) u64);

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<GameId> for String {
    fn from(id: GameId) -> String {
        id.to_string()
    }
}

impl TryFrom<String> for GameId {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<GameId, Self::Error> {
        u64::from_str_radix(&text, 16).map(GameId)
    }
}

/// One game to be played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fixture {
    pub id: GameId,
    /// MIN and MAX, as indices into the manifest's players.
    pub seats: [usize; 2],
    pub round: u32,
    /// Whether it starts from its round's opening.
    pub from_opening: bool,
}

impl Manifest {
    /// The matches of one round; none for a Swiss round that is not paired yet.
    pub(crate) fn matches(&self, round: u32) -> Vec<Match> {
        let (entrants, opponents) = (self.playing(Role::Entrant), self.playing(Role::Opponent));
        let index = round as usize - 1;
        match self.plan.format {
            Format::Swiss => self.swiss.get(index).cloned().unwrap_or_default(),
            Format::RoundRobin => {
                let meets_later = |i: usize| each_against_each(&entrants[i..=i], &entrants[i + 1..], round);
                (0..entrants.len()).flat_map(meets_later).collect()
            }
            Format::Gauntlet if self.in_role(Role::Opponent).is_empty() => match entrants.split_first() {
                Some((&0, others)) => each_against_each(&[0], others, round),
                _ => Vec::new(),
            },
            // A test takes the opponents in turn, so that it can stop after any one of them.
            Format::Gauntlet if self.plan.sprt.is_some() => {
                let opponent = Vec::from_iter(opponents.iter().copied().cycle().nth(index));
                each_against_each(&entrants, &opponent, round)
            }
            Format::Gauntlet => each_against_each(&entrants, &opponents, round),
        }
    }

    /// The matches between the entrants and the panel of `--grade`.
    pub(crate) fn exams(&self) -> Vec<Match> {
        let (entrants, examiners) = (self.playing(Role::Entrant), self.in_role(Role::Examiner));
        (1..=self.plan.grade_rounds)
            .flat_map(|round| each_against_each(&entrants, &examiners, round))
            .collect()
    }

    /// The games of each match, the one in which its first player is MIN first.
    pub(crate) fn fixtures(&self, matches: &[Match]) -> Vec<[Fixture; 2]> {
        let fixture = |seats: [usize; 2], round: u32| {
            let [min, max] = seats.map(|player| &self.players[player]);
            let from_opening = self.has_opening(seats);
            let when = format!(
                "{round} {from_opening} {} {}",
                min.status.reason().is_some(),
                max.status.reason().is_some()
            );
            let mut id =
                digest([&self.salt, &when, &min.name, &min.fingerprint, &max.name, &max.fingerprint]);
            while self.annulled.contains(&GameId(id)) {
                id = digest([id.to_le_bytes()]);
            }
            Fixture { id: GameId(id), seats, round, from_opening }
        };
        let both =
            |&Match { players: [a, b], round, .. }: &Match| [fixture([a, b], round), fixture([b, a], round)];
        matches.iter().map(both).collect()
    }

    /// Every game that the plan has called for so far, the panel's included.
    pub(super) fn all_fixtures(&self) -> Vec<Fixture> {
        let matches = (1..=self.plan.rounds).flat_map(|round| self.matches(round)).chain(self.exams());
        self.fixtures(&matches.collect::<Vec<_>>()).into_flattened()
    }

    pub(crate) fn uses_openings(&self) -> bool {
        (0..self.players.len()).filter(|&player| self.has_opening([player; 2])).count() >= 2
    }

    /// The panel always starts from the beginning, so that every mark is for the same task.
    fn has_opening(&self, players: [usize; 2]) -> bool {
        let takes = |player: &Player| player.is_known_to_take_position() && player.role != Role::Examiner;
        self.plan.openings && players.iter().all(|&player| takes(&self.players[player]))
    }

    pub(crate) fn opening(&self, fixture: &Fixture) -> Option<Position> {
        self.openings.get(fixture.round as usize - 1).copied().filter(|_| fixture.from_opening)
    }

    /// For what is drawn once a round, such as its opening.
    pub(super) fn seed(&self, round: u32) -> u64 {
        digest([self.game.seed.to_string(), round.to_string()])
    }

    /// Every player of a round gets the same seed, so that a built-in opponent treats all alike.
    pub(super) fn seed_of(&self, fixture: &Fixture) -> u64 {
        let is_exam = fixture.seats.iter().any(|&player| self.players[player].role == Role::Examiner);
        let seed = if is_exam { self.marking.seed } else { self.game.seed };
        // Each member of the marking panel has its own, so that the games of a round are independent.
        let seated = fixture.seats.iter().map(|&player| &self.players[player]);
        let members = seated.filter(|it| it.opening.misjudged.is_some()).map(|it| it.fingerprint.clone());
        digest([seed.to_string(), fixture.round.to_string()].into_iter().chain(members))
    }

    pub(crate) fn games_per_round(&self) -> u64 {
        let entrants = self.playing(Role::Entrant).len();
        2 * match self.plan.format {
            Format::Swiss if entrants < 2 => 0,
            Format::Swiss => entrants.div_ceil(2),
            _ => self.matches(1).len(),
        } as u64
    }

    /// Fails for what no referee writes, as after an edit by hand.
    pub(super) fn validate(&self) -> Result<()> {
        self.game.start()?;
        let is_sound = |pairing: &Match| self.fits(pairing.players, pairing.round);
        ensure!(
            self.swiss.iter().flatten().all(is_sound),
            "its players and its Swiss pairings do not fit together"
        );
        ensure!(!self.openings.iter().any(Position::is_over), "an opening is a finished game");
        let has_two = self.in_role(Role::Entrant).len() == 2;
        ensure!(self.plan.sprt.is_none() || has_two, "its test does not have two players");
        self.check_size()
    }

    /// Whether these are two of its players, in a round that can be.
    pub(super) fn fits(&self, [a, b]: [usize; 2], round: u32) -> bool {
        round >= 1 && a != b && a.max(b) < self.players.len()
    }

    pub(crate) fn check_size(&self) -> Result<()> {
        let players = self.in_role(Role::Entrant).len() + self.in_role(Role::Opponent).len();
        ensure!(
            players <= MOST_PLAYERS,
            Usage::new(format!("at most {MOST_PLAYERS} players fit, not {players}"))
        );
        let exams = 2 * self.in_role(Role::Entrant).len() * self.in_role(Role::Examiner).len();
        let games = self.games_per_round() * u64::from(self.plan.rounds)
            + exams as u64 * u64::from(self.plan.grade_rounds);
        ensure!(
            games <= MOST_GAMES && self.plan.rounds.max(self.plan.grade_rounds) <= MOST_ROUNDS,
            Usage::new(format!("at most {MOST_GAMES} games fit in one run, not {games}"))
        );
        Ok(())
    }
}

/// The options that decide a game. Their values are part of its id, so they must keep their form and order.
pub(super) fn rules_of(game: &Options) -> [(&'static str, String); 11] {
    [
        ("bowls", game.bowls.to_string()),
        ("stones", game.stones.to_string()),
        ("capture", game.capture.to_string()),
        ("position", game.position.map_or("none".to_owned(), |position| position.to_string())),
        ("budget", game.budget.to_string()),
        ("memory", game.memory.to_string()),
        ("silence", game.silence.to_string()),
        ("sandbox", game.sandbox.to_string()),
        ("seed", game.seed.to_string()),
        ("pie", game.pie.to_string()),
        ("move-time", game.move_time.map_or("none".to_owned(), |seconds| seconds.to_string())),
    ]
}

/// A sweep finds the games of an earlier one by this. The options after the first nine count only when they are set.
pub(super) fn salt_of(game: &Options) -> String {
    let (rules, defaults) = (rules_of(game), rules_of(&Options::default()));
    let (first, later) = rules.split_at(9);
    let later =
        later.iter().filter(|rule| !defaults.contains(rule)).map(|(name, value)| format!("{name}={value}"));
    first.iter().map(|(_, value)| value.clone()).chain(later).collect::<Vec<_>>().join(" ")
}

fn each_against_each(these: &[usize], those: &[usize], round: u32) -> Vec<Match> {
    let pairs = these.iter().flat_map(|&this| those.iter().map(move |&that| [this, that]));
    pairs.map(|players| Match { players, round, one_sided: false }).collect()
}
