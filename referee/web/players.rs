//! Who may sit in a seat. A request picks a program by its number on the command line, and never names one.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kalah::{Opponent, Side};

use crate::{
    game::{History, Options},
    player::{Agent, Category, Player, PlayerName, Status},
    support::text,
};

const LONGEST_NAME: usize = 40;
const LONGEST_RECORDED_NAME: usize = 200;
const FIRST_OPPONENT: Opponent = Opponent::Level(3);
/// What stands for a person in a request.
pub(super) const PERSON: &str = "human";

/// The command line's programs.
pub(super) struct Programs(pub Vec<Arc<Player>>);

impl Programs {
    /// The programs, and then the built-in opponents.
    pub(super) fn menu(&self) -> impl Iterator<Item = Arc<Player>> {
        let opponents =
            [Opponent::Random].into_iter().chain((1..=10).map(Opponent::Level)).chain([Opponent::Perfect]);
        self.0.iter().cloned().chain(opponents.map(builtin))
    }

    pub(super) fn first_opponent(&self) -> Arc<Player> {
        self.0.first().cloned().unwrap_or_else(|| builtin(FIRST_OPPONENT))
    }

    /// What stands for a player in a request.
    pub(super) fn key(&self, player: &Arc<Player>) -> String {
        match (self.0.iter().position(|own| Arc::ptr_eq(own, player)), &player.agent) {
            (Some(at), _) => format!("program:{at}"),
            (None, Agent::Builtin(opponent)) => opponent.to_string(),
            (None, _) => if is_person(player) { PERSON } else { "absent" }.to_owned(),
        }
    }

    /// The program or built-in opponent that a request means.
    pub(super) fn find(&self, key: &str) -> Result<Arc<Player>> {
        let program = || self.0.iter().find(|own| self.key(own) == key).cloned();
        Agent::builtin(key).map(builtin).or_else(program).context("this server offers no such player")
    }

    /// Who takes the seat of a player that a file names. The name is only ever compared, and never run.
    pub(super) fn recorded(&self, who: &PlayerName) -> Arc<Player> {
        let found = match who.kind {
            Category::Human => Some(person(&who.name)),
            Category::Builtin => who.opponent.as_deref().and_then(Agent::builtin).map(builtin),
            Category::Program => self.0.iter().find(|own| own.name == who.name).cloned(),
        };
        let status = Status::held("is not on this server", "give its seat to another player");
        found.unwrap_or_else(|| Arc::new(Player { name: who.name.clone(), status, ..Player::default() }))
    }
}

fn builtin(opponent: Opponent) -> Arc<Player> {
    Arc::new(Player::builtin(opponent))
}

pub(super) fn person(name: &str) -> Arc<Player> {
    Arc::new(Player::new(name, Agent::Human))
}

pub(super) fn is_person(player: &Player) -> bool {
    player.agent == Agent::Human && !is_absent(player)
}

/// Whether it is a program of a loaded game that this server was not given. It has a name, and no command.
pub(super) fn is_absent(player: &Player) -> bool {
    player.status.is_held()
}

pub(super) fn name_of(player: &Player) -> PlayerName {
    if is_absent(player) { PlayerName::new(&player.name, Category::Program) } else { player.into() }
}

/// What a person is called who has typed no name.
pub(super) fn default_name(began_as: Side) -> String {
    format!("Player {}", began_as.index() + 1)
}

pub(super) fn typed_name(name: &str) -> Result<&str> {
    let name = name.trim();
    ensure!((1..=LONGEST_NAME).contains(&name.chars().count()), "a name has 1 to {LONGEST_NAME} characters");
    ensure!(text::escape(name) == name, "a name cannot hold control characters");
    Ok(name)
}

/// A player's name on the page.
pub(super) fn label(player: &PlayerName) -> String {
    match player.opponent.as_deref().and_then(Agent::builtin) {
        Some(Opponent::Level(level)) => format!("Level {level}"),
        Some(Opponent::Perfect) => "Perfect".to_owned(),
        Some(Opponent::Random) => "Random".to_owned(),
        _ => text::escape(&text::shorten(&player.name, LONGEST_RECORDED_NAME)),
    }
}

/// Whether it can take the seat that began with `side` in the present position. After the end, it is for the next game.
pub(super) fn can_join(player: &Player, side: Side, history: &History) -> bool {
    player.is_known_to_take_position()
        || history.to_move().is_none()
        || (history.starting_stones().is_some() && !history.has_moved(side))
}

pub(super) fn ensure_ready(player: &Player, history: &History, options: &Options) -> Result<()> {
    let (name, advice) = (label(&name_of(player)), "give its seat to another player");
    ensure!(!is_absent(player), "{name} is not on this server; {advice}");
    let knows_start = history.starting_stones().is_some() || player.takes_position(options);
    ensure!(knows_start, "{name} can only play from the start; {advice}");
    Ok(())
}
