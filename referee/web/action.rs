//! What a page can ask of a game. It names a seat by the side that the seat plays now, and a position by its node.

use anyhow::{Context, Result, ensure};
use kalah::Side;
use serde::Deserialize;

use super::{
    clock::Pace,
    guard::{Secret, Visitor},
    lobby::Lobby,
    players::{PERSON, can_join, label, name_of, person, typed_name},
    questions::to_solve,
    room::{Pause, Room},
};
use crate::{
    game::{History, NodeId, ROOT},
    session::Move,
};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(super) enum Action {
    /// A bowl, or without one the swap. It names the node that the page showed, so that a late click does no harm.
    Move {
        at: NodeId,
        bowl: Option<usize>,
    },
    /// The same from any node, and for a machine's seat too.
    Try {
        at: NodeId,
        bowl: Option<usize>,
    },
    Name {
        side: Side,
        name: String,
    },
    Analyse {
        at: NodeId,
        longer: Option<bool>,
    },
    /// Asks about each position up to this one.
    Review {
        at: NodeId,
    },
    Stop,
    Undo,
    Redo,
    /// Plays on from a node. Redo then leads to `end`.
    Jump {
        at: NodeId,
        end: Option<NodeId>,
    },
    /// Makes the line that ends here the main one.
    Promote {
        at: NodeId,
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
}

impl Action {
    pub(super) fn is_open_to(&self, visitor: Visitor, room: &Room) -> bool {
        let mover = |at| room.history_at(at).map(|history| history.side_of(history.position().mover()));
        match *self {
            Action::Move { at, .. } => mover(at).is_ok_and(|player| visitor.plays(player, room)),
            Action::Try { at, .. } => {
                visitor == Visitor::Host && mover(at).is_ok_and(|player| room.invitations[player].is_none())
            }
            Action::Name { side, .. } => visitor.plays(room.history().side_of(side), room),
            Action::Analyse { .. } | Action::Review { .. } | Action::Stop => true,
            _ => visitor == Visitor::Host,
        }
    }

    /// A refused action changes nothing.
    pub(super) fn apply(self, room: &mut Room, lobby: &Lobby) -> Result<()> {
        let mut history = room.history().clone();
        let is_person = |player: Side| room.is_person(player);
        match self {
            Action::Move { at, bowl } => {
                ensure!(history.to_move().is_some(), "the game is over");
                ensure!(at == history.present(), "the game has moved on");
                room.play(history, bowl.map_or(Move::Swap, Move::Sow))?;
            }
            Action::Try { at, bowl } => {
                room.play(room.history_at(at)?, bowl.map_or(Move::Swap, Move::Sow))?
            }
            Action::Name { side, name } => room.rename(history.side_of(side), typed_name(&name)?),
            Action::Analyse { at, longer } => ask(&room.history_at(at)?, longer == Some(true), room),
            Action::Review { at } => review(&room.history_at(at)?, room),
            Action::Stop => room.questions.stop(),
            Action::Undo => {
                let turn = history.earlier_turn(is_person).or(history.standing().len().checked_sub(1));
                history.go_to(turn.context("there is nothing to undo")?);
                room.turn_to(history);
                room.pause_if(!room.is_persons_turn());
            }
            Action::Redo => {
                let turn = history.later_turn(|player| is_person(player) || !room.has_person());
                history.go_to(turn.context("there is nothing to redo")?);
                room.turn_to(history);
            }
            Action::Jump { at, end } => {
                let mut history = room.history_at(end.unwrap_or(at))?;
                history.visit(room.history_at(at)?.present());
                room.turn_to(history);
            }
            Action::Promote { at } => room.sheet.main = room.history_at(at)?.present(),
            Action::Pause { paused } => room.set_pause(if paused { Pause::ByHost } else { Pause::Off }),
            Action::Step => {
                ensure!(
                    history.to_move().is_some_and(|player| !is_person(player)),
                    "no engine or program is to move"
                );
                room.pause_if(true);
                room.stepping = true;
            }
            Action::Pace { pace } => room.pace = pace,
            Action::Seat { side, choice } => seat(history.side_of(side), &choice, room, lobby)?,
            Action::Invite { side } => {
                let player = history.side_of(side);
                ensure!(is_person(player), "only a person's seat can have a guest");
                room.invite(player, room.invitations[player].unwrap_or_else(Secret::new));
            }
        }
        Ok(())
    }
}

fn ask(history: &History, longer: bool, room: &mut Room) {
    let positions = to_solve(history, history.standing().len());
    positions.into_iter().for_each(|position| room.questions.ask(position, longer));
}

/// The last position ends up first, and what the solver learns there helps with the earlier ones.
fn review(history: &History, room: &mut Room) {
    // The page values the start under the form of the pie rule that a new line would have.
    ask(&history.at(ROOT), false, room);
    let positions = (0..=history.standing().len()).flat_map(|at| to_solve(history, at));
    positions.for_each(|position| room.questions.ask(position, false));
}

fn seat(player: Side, key: &str, room: &mut Room, lobby: &Lobby) -> Result<()> {
    if key != lobby.programs.key(&room.seats[player]) {
        let chosen = if key == PERSON { person(&room.names[player]) } else { lobby.programs.find(key)? };
        let name = label(&name_of(&chosen));
        ensure!(can_join(&chosen, player, room.history()), "{name} can only play from the start");
        room.seat(player, chosen);
    }
    Ok(())
}
