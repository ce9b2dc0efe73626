//! What a page can ask of a game.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use kalah::{Capture, Position, Side};
use serde::Deserialize;

use super::{
    clock::Pace,
    lobby::{Lobby, Visitor},
    occupant::{Occupant, PERSON},
    room::{Room, new_history},
    secret::Secret,
};
use crate::{
    game::{History, Options},
    seat::Move,
};

#[derive(Deserialize)]
pub(super) struct Setup {
    position: String,
    capture: Capture,
}

impl Setup {
    pub(super) fn history(&self, options: &Options) -> Result<History> {
        let start: Position = self.position.parse()?;
        ensure!(!start.is_over(), "each side needs a stone in its bowls, or the game is already over");
        new_history(&Options { position: Some(start), capture: self.capture, ..options.clone() })
    }
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(super) enum Action {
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
    pub(super) fn is_open_to(&self, visitor: Visitor, room: &Room) -> bool {
        match self {
            Action::Move { position, .. } => visitor.plays(position.mover(), room),
            Action::Name { side, .. } => visitor.plays(*side, room),
            Action::Analyse { .. } | Action::Review | Action::Stop => true,
            _ => visitor == Visitor::Host,
        }
    }

    /// A refused action changes nothing.
    pub(super) fn apply(self, room: &mut Room, lobby: &Lobby) -> Result<()> {
        let is_person = |side: Side| room.seats[side].is_person();
        let at = room.history.standing().len();
        match self {
            Action::Move { bowl, position } => {
                ensure!(room.history.to_move().is_some(), "the game is over");
                ensure!(position == room.history.position(), "the game has moved on");
                room.play(Move::Sow(bowl), Duration::ZERO)?;
            }
            Action::Name { side, name } => room.seats[side] = Occupant::named(&name)?,
            Action::Analyse { position, longer } => {
                // A page may ask about a position just as it leaves the game, and that is nobody's mistake.
                if index_of(position, room).is_ok() {
                    room.questions.ask(position, longer);
                }
            }
            // The last position ends up first, and what the solver learns there helps with the earlier ones.
            Action::Review => {
                room.history.positions().for_each(|position| room.questions.ask(position, false))
            }
            Action::Stop => room.questions.stop(),
            Action::Undo => {
                let turn = room.history.earlier_turn(is_person).or(at.checked_sub(1));
                go_to(turn.context("there is nothing to undo")?, room);
                room.paused |= room.due().is_some();
            }
            Action::Redo => {
                let turn = room.history.later_turn(|side| is_person(side) || !room.has_person());
                go_to(turn.context("there is nothing to redo")?, room);
            }
            Action::Jump { position } => go_to(index_of(position, room)?, room),
            Action::Pause { paused } => {
                room.paused = paused;
                room.interrupt();
            }
            Action::Step => {
                ensure!(
                    room.history.to_move().is_some_and(|side| !is_person(side)),
                    "no engine or program is to move"
                );
                (room.paused, room.stepping) = (true, true);
            }
            Action::Pace { pace } => room.pace = pace,
            Action::Seat { side, choice } if choice == room.seats[side].key => {}
            Action::Seat { side, choice } => {
                let chosen =
                    if choice == PERSON { Occupant::person(side) } else { lobby.offered.find(&choice)? };
                ensure!(
                    chosen.can_join(side, &room.history),
                    "{} can only play from the start",
                    chosen.label()
                );
                room.seats[side] = chosen;
                room.invitations[side] = None;
                room.history.pardon();
                room.interrupt();
            }
            Action::Invite { side } => {
                ensure!(is_person(side), "only a person's seat can have a guest");
                room.invitations[side].get_or_insert_with(Secret::new);
            }
            Action::Dismiss { side } => room.invitations[side] = None,
            Action::Restart(setup) => room.restart(setup.history(&lobby.options)?),
        }
        Ok(())
    }
}

fn index_of(position: Position, room: &Room) -> Result<usize> {
    room.history.positions().position(|own| own == position).context("that position is not in this game")
}

/// Two machines would run straight on, so their game pauses.
fn go_to(at: usize, room: &mut Room) {
    room.history.go_to(at);
    room.paused |= !room.has_person();
    room.begin_turn();
}
