//! Who may sit in a seat. A request picks a program by its number on the command line, and never names one.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kalah::{Opponent, Side};

use crate::{
    game::{
        History, Options,
        record::{Category, PlayerName},
    },
    player::{Agent, Player, Status},
    support::text,
};

const LONGEST_NAME: usize = 40;
const LONGEST_RECORDED_NAME: usize = 200;
const FIRST_OPPONENT: Opponent = Opponent::Level(3);
pub(super) const PERSON: &str = "human";
/// A program of a loaded record that this server was not given.
pub(super) const ABSENT: &str = "absent";

#[derive(Clone)]
pub(super) struct Occupant {
    /// What stands for it in a request.
    pub key: String,
    pub player: Arc<Player>,
    /// What a file says of one that is absent.
    recorded: Option<PlayerName>,
}

impl Occupant {
    fn new(key: &str, name: &str, agent: Agent) -> Occupant {
        Occupant { key: key.to_owned(), player: Arc::new(Player::new(name, agent)), recorded: None }
    }

    fn engine(opponent: Opponent) -> Occupant {
        Occupant::new(&opponent.to_string(), &opponent.to_string(), Agent::Builtin(opponent))
    }

    pub(super) fn person(side: Side) -> Occupant {
        Occupant::human(&format!("Player {}", side.index() + 1))
    }

    pub(super) fn human(name: &str) -> Occupant {
        Occupant::new(PERSON, name, Agent::Human)
    }

    pub(super) fn named(name: &str) -> Result<Occupant> {
        let name = name.trim();
        let fits = (1..=LONGEST_NAME).contains(&name.chars().count());
        ensure!(fits, "a name has 1 to {LONGEST_NAME} characters");
        ensure!(text::escape(name) == name, "a name cannot hold control characters");
        Ok(Occupant::human(name))
    }

    pub(super) fn name(&self) -> PlayerName {
        self.recorded.clone().unwrap_or_else(|| (&*self.player).into())
    }

    pub(super) fn is_person(&self) -> bool {
        self.key == PERSON
    }

    pub(super) fn label(&self) -> String {
        label(&self.name())
    }

    /// Whether it can take over from `player` in the present position. After the end, it is for the next game.
    pub(super) fn can_join(&self, player: Side, history: &History) -> bool {
        self.player.is_known_to_take_position()
            || history.to_move().is_none()
            || (history.starting_stones().is_some() && !history.has_moved(player))
    }

    pub(super) fn ensure_ready(&self, history: &History, options: &Options) -> Result<()> {
        let advice = "give its seat to another player";
        ensure!(self.key != ABSENT, "{} is not on this server; {advice}", self.label());
        let knows_start = history.starting_stones().is_some() || self.player.takes_position(options);
        ensure!(knows_start, "{} can only play from the start; {advice}", self.label());
        Ok(())
    }
}

/// A player's name on the page.
pub(super) fn label(player: &PlayerName) -> String {
    match player.opponent.as_ref().and_then(|opponent| opponent.parse().ok()) {
        Some(Opponent::Level(level)) => format!("Level {level}"),
        Some(Opponent::Perfect) => "Perfect".to_owned(),
        Some(Opponent::Random) => "Random".to_owned(),
        _ => text::escape(&text::shorten(&player.name, LONGEST_RECORDED_NAME)),
    }
}

/// The command line's programs, and then the built-in opponents.
pub(super) struct Offered(pub Vec<Occupant>);

impl Offered {
    pub(super) fn new(programs: &[Player]) -> Offered {
        let program = |(at, player): (usize, &Player)| Occupant {
            key: format!("program:{at}"),
            player: Arc::new(player.clone()),
            recorded: None,
        };
        let engines =
            [Opponent::Random].into_iter().chain((1..=10).map(Opponent::Level)).chain([Opponent::Perfect]);
        Offered(programs.iter().enumerate().map(program).chain(engines.map(Occupant::engine)).collect())
    }

    pub(super) fn first_opponent(&self) -> Occupant {
        self.find("program:0").unwrap_or_else(|_| Occupant::engine(FIRST_OPPONENT))
    }

    pub(super) fn find(&self, key: &str) -> Result<Occupant> {
        self.0.iter().find(|offered| offered.key == key).cloned().context("this server offers no such player")
    }

    /// Who takes the seat of a player that a file names. The name is only ever compared, and never run.
    pub(super) fn recorded(&self, who: &PlayerName) -> Occupant {
        let is_same = |offered: &&Occupant| match (offered.name(), who.kind) {
            (own, Category::Builtin) => own.kind == who.kind && own.opponent == who.opponent,
            (own, _) => own.kind == who.kind && own.name == who.name,
        };
        let absent = || Occupant {
            key: ABSENT.to_owned(),
            player: Arc::new(Player {
                status: Status::failed("is not here"),
                ..Player::new(&who.name, Agent::Human)
            }),
            recorded: Some(who.clone()),
        };
        match who.kind {
            Category::Human => Occupant::human(&who.name),
            _ => self.0.iter().find(is_same).cloned().unwrap_or_else(absent),
        }
    }
}
