//! What a page can ask of a game.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use kalah::{Capture, Position, Side};
use serde::Deserialize;

use super::{
    game::{Game, Pace},
    lobby::{Lobby, Visitor},
    occupant::Occupant,
    secret::Secret,
};
use crate::{
    game::{History, Options, record::Pair},
    seat::Move,
};

#[derive(Deserialize)]
pub(crate) struct Setup {
    position: String,
    capture: Capture,
}

impl Setup {
    pub(crate) fn line(&self, options: &Options) -> Result<History> {
        let start: Position = self.position.parse()?;
        ensure!(!start.is_over(), "each side needs a stone in its bowls, or the game is already over");
        new_history(&Options { position: Some(start), capture: self.capture, ..options.clone() })
    }
}

pub(crate) fn new_history(options: &Options) -> Result<History> {
    History::new(options, Pair::from_fn(|side| Occupant::person(side).contender().participant.clone()))
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(crate) enum Action {
    /// The position is the one that the page showed, so that a late or doubled click does no harm.
    Move {
        bowl: usize,
        position: Position,
    },
    Name {
        side: Side,
        name: String,
    },
    Analyse {
        position: Position,
        #[serde(default)]
        longer: bool,
    },
    Review,
    Stop,
    Undo,
    Redo,
    Jump {
        position: Position,
    },
    Pause {
        paused: bool,
    },
    Step,
    Pace {
        pace: Pace,
    },
    Seat {
        side: Side,
        choice: String,
    },
    Invite {
        side: Side,
    },
    Dismiss {
        side: Side,
    },
    Restart(Setup),
}

impl Action {
    pub(crate) fn is_open_to(&self, visitor: Visitor, game: &Game) -> bool {
        match self {
            Action::Move { position, .. } => visitor.plays(position.mover(), game),
            Action::Name { side, .. } => visitor.plays(*side, game),
            Action::Analyse { .. } | Action::Review | Action::Stop => true,
            _ => visitor == Visitor::Host,
        }
    }

    /// A refused action changes nothing.
    pub(crate) fn apply(self, game: &mut Game, lobby: &Lobby) -> Result<()> {
        let is_person = |side: Side| game.seats[side].is_person();
        let at = game.line.standing().len();
        match self {
            Action::Move { bowl, position } => {
                ensure!(game.mover().is_some(), "the game is over");
                ensure!(position == game.line.position(), "the game has moved on");
                game.play(Move::Sow(bowl), Duration::ZERO)?;
            }
            Action::Name { side, name } => game.seats[side] = Occupant::named(&name)?,
            Action::Analyse { position, longer } => {
                // A page may ask about a position just as it leaves the game, and that is nobody's mistake.
                if index_of(position, game).is_ok() {
                    game.study.ask(position, longer);
                }
            }
            // The last position ends up first, and what the solver learns there helps with the earlier ones.
            Action::Review => game.line.positions().for_each(|position| game.study.ask(position, false)),
            Action::Stop => game.study.stop(),
            Action::Undo => {
                let turn = game.line.earlier_turn(is_person).or(at.checked_sub(1));
                go_to(turn.context("there is nothing to undo")?, game);
                game.paused |= game.due().is_some();
            }
            Action::Redo => {
                let turn = game.line.later_turn(|side| is_person(side) || !game.has_person());
                go_to(turn.context("there is nothing to redo")?, game);
            }
            Action::Jump { position } => go_to(index_of(position, game)?, game),
            Action::Pause { paused } => {
                game.paused = paused;
                game.interrupt();
            }
            Action::Step => {
                ensure!(game.mover().is_some_and(|side| !is_person(side)), "no engine or program is to move");
                (game.paused, game.stepping) = (true, true);
            }
            Action::Pace { pace } => game.pace = pace,
            Action::Seat { side, choice } if choice == game.seats[side].key() => {}
            Action::Seat { side, choice } => {
                game.seats[side] = Occupant::chosen(&choice, side, &game.line, &lobby.programs)?;
                game.invitations[side] = None;
                game.line.pardon();
                game.interrupt();
            }
            Action::Invite { side } => {
                ensure!(is_person(side), "only a person's seat can have a guest");
                game.invitations[side].get_or_insert_with(Secret::new);
            }
            Action::Dismiss { side } => game.invitations[side] = None,
            Action::Restart(setup) => game.restart(setup.line(&lobby.options)?),
        }
        Ok(())
    }
}

fn index_of(position: Position, game: &Game) -> Result<usize> {
    game.line.positions().position(|own| own == position).context("that position is not in this game")
}

/// Two machines would run straight on, so their game pauses.
fn go_to(at: usize, game: &mut Game) {
    game.line.go_to(at);
    game.paused |= !game.has_person();
    game.begin_turn();
}
