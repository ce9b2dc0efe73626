//! What a page can ask of a game. It names a seat by the side that the seat plays now.

use anyhow::{Context, Result, ensure};
use kalah::{Capture, Position, Side};
use serde::Deserialize;

use super::{
    clock::Pace,
    lobby::{Lobby, Visitor},
    occupant::{Occupant, PERSON},
    room::{Pause, Room},
    scoresheet::Scoresheet,
    secret::Secret,
};
use crate::{
    game::{Options, record::Pair},
    session::Move,
};

#[derive(Deserialize)]
pub(super) struct Setup {
    position: String,
    capture: Capture,
    pie: Option<bool>,
    seats: Option<[String; 2]>,
}

impl Setup {
    /// A new game, with the seats of `room` unless others are named.
    pub(super) fn game(&self, room: &Room, lobby: &Lobby) -> Result<(Scoresheet, Pair<Occupant>)> {
        let (start, pie) = (read_start(&self.position)?, self.pie.unwrap_or(lobby.options.pie));
        ensure!(!pie || start.mover() == Side::Min, "the pie rule needs MIN to move first");
        let options = Options { position: Some(start), capture: self.capture, pie, ..lobby.options.clone() };
        let seats = match &self.seats {
            Some([min, max]) => {
                Pair { min: choose(min, Side::Min, room, lobby)?, max: choose(max, Side::Max, room, lobby)? }
            }
            None => room.seats.clone(),
        };
        Ok((Scoresheet::new(&options)?, seats))
    }
}

pub(super) fn read_start(text: &str) -> Result<Position> {
    let start: Position = text.parse()?;
    ensure!(!start.is_over(), "each side needs a stone in its bowls, or the game is already over");
    Ok(start)
}

/// A move names the position that the page showed, so that a late click does no harm.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub(super) enum Action {
    Move { bowl: usize, position: Position },
    Swap { position: Position },
    Name { side: Side, name: String },
    Analyse { position: Position, longer: Option<bool> },
    Review,
    Stop,
    Undo,
    Redo,
    Jump { position: Position, swapped: Option<bool> },
    Pause { paused: bool },
    Step,
    Pace { pace: Pace },
    Session { side: Side, choice: String },
    Invite { side: Side },
    Dismiss { side: Side },
    Restart(Setup),
    Restore,
}

impl Action {
    pub(super) fn is_open_to(&self, visitor: Visitor, room: &Room) -> bool {
        let plays = |side| visitor.plays(room.history().side_of(side), room);
        match self {
            Action::Move { position, .. } | Action::Swap { position } => plays(position.mover()),
            Action::Name { side, .. } => plays(*side),
            Action::Analyse { .. } | Action::Review | Action::Stop => true,
            _ => visitor == Visitor::Host,
        }
    }

    /// A refused action changes nothing.
    pub(super) fn apply(self, room: &mut Room, lobby: &Lobby) -> Result<()> {
        let history = room.history().clone();
        let is_person = |player: Side| room.seats[player].is_person();
        match self {
            Action::Move { bowl, position } => play(Move::Sow(bowl), position, room)?,
            Action::Swap { position } => play(Move::Swap, position, room)?,
            Action::Name { side, name } => {
                let (player, person) = (history.side_of(side), Occupant::named(&name)?);
                room.sheet.sign_nameless(player, &person.name());
                (room.seats[player], room.people[player]) = (person.clone(), person);
            }
            // A page may ask about a position just as it leaves the game, and that is nobody's mistake.
            Action::Analyse { position, longer } => {
                ask(history.positions().filter(|&own| own == position), longer == Some(true), room);
            }
            // The last position ends up first, and what the solver learns there helps with the earlier ones.
            Action::Review => ask(history.positions(), false, room),
            Action::Stop => room.questions.stop(),
            Action::Undo => {
                let turn = history.earlier_turn(is_person).or(history.standing().len().checked_sub(1));
                room.go_to(turn.context("there is nothing to undo")?);
                room.pause_if(!room.is_persons_turn());
            }
            Action::Redo => {
                let turn = history.later_turn(|player| is_person(player) || !room.has_person());
                room.go_to(turn.context("there is nothing to redo")?);
            }
            Action::Jump { position, swapped } => {
                let is_meant = |at| swapped.is_none_or(|swapped| swapped == room.sheet.is_swapped_at(at));
                let at =
                    history.positions().enumerate().position(|(at, own)| own == position && is_meant(at));
                let at = at.context("that position is not in this game")?;
                if at == history.all().len() && !position.is_over() {
                    room.sheet.history.pardon();
                }
                room.go_to(at);
            }
            Action::Pause { paused } => {
                room.pause = if paused { Pause::ByHost } else { Pause::Off };
                room.interrupt();
            }
            Action::Step => {
                ensure!(
                    history.to_move().is_some_and(|player| !is_person(player)),
                    "no engine or program is to move"
                );
                room.pause_if(true);
                room.stepping = true;
            }
            Action::Pace { pace } => room.pace = pace,
            Action::Session { side, choice } => seat(history.side_of(side), &choice, room, lobby)?,
            Action::Invite { side } => {
                ensure!(is_person(history.side_of(side)), "only a person's seat can have a guest");
                room.invitations[history.side_of(side)].get_or_insert_with(Secret::new);
            }
            Action::Dismiss { side } => room.invitations[history.side_of(side)] = None,
            Action::Restart(setup) => {
                let (sheet, seats) = setup.game(room, lobby)?;
                room.replace(sheet, seats);
            }
            Action::Restore => {
                let (sheet, seats) = room.replaced.take().context("there is no game to bring back")?;
                room.replace(sheet, seats);
                room.pause_if(!room.has_person());
            }
        }
        Ok(())
    }
}

fn play(played: Move, position: Position, room: &mut Room) -> Result<()> {
    ensure!(room.history().to_move().is_some(), "the game is over");
    ensure!(position == room.history().position(), "the game has moved on");
    room.play(played)
}

fn ask(positions: impl Iterator<Item = Position>, longer: bool, room: &mut Room) {
    for position in positions.flat_map(|position| room.to_solve(position)).collect::<Vec<_>>() {
        room.questions.ask(position, longer);
    }
}

fn choose(key: &str, player: Side, room: &Room, lobby: &Lobby) -> Result<Occupant> {
    if key == PERSON { Ok(room.people[player].clone()) } else { lobby.offered.find(key) }
}

fn seat(player: Side, key: &str, room: &mut Room, lobby: &Lobby) -> Result<()> {
    if key != room.seats[player].key {
        let (mut seats, chosen) = (room.seats.clone(), choose(key, player, room, lobby)?);
        ensure!(chosen.can_join(player, room.history()), "{} can only play from the start", chosen.label());
        seats[player] = chosen;
        room.seat(seats);
        room.interrupt();
    }
    Ok(())
}
