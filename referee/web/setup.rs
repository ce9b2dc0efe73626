//! A new game, which opens beside the one that it follows.

use anyhow::{Result, ensure};
use kalah::{Capture, Position, Side};
use serde::Deserialize;

use super::{
    lobby::Lobby,
    players::{PERSON, default_name, person},
    room::{Pause, Room},
    scoresheet::Scoresheet,
};
use crate::game::{NodeId, Options, record::Pair};

#[derive(Deserialize)]
pub(super) struct Setup {
    /// The game whose people it takes over.
    pub after: u64,
    /// The node of that game in which they have the sides that they get.
    #[serde(default)]
    at: NodeId,
    position: String,
    capture: Capture,
    pie: Option<bool>,
    /// MIN's and MAX's, unless they stay.
    seats: Option<[String; 2]>,
    /// Whether the guests stay behind.
    #[serde(default)]
    alone: bool,
}

impl Setup {
    pub(super) fn room(&self, old: &Room, lobby: &Lobby) -> Result<Room> {
        let (start, pie) = (read_start(&self.position)?, self.pie.unwrap_or(lobby.options.pie));
        ensure!(!pie || start.mover() == Side::Min, "the pie rule needs MIN to move first");
        let options = Options { position: Some(start), capture: self.capture, pie, ..lobby.options.clone() };

        // For each side, the old game's seat that it takes over.
        let history = old.history_at(self.at)?;
        let mut from = Pair::from_fn(|side| history.side_of(side));
        let key = |side: Side| match &self.seats {
            Some(keys) => keys[side.index()].clone(),
            None => lobby.programs.key(&old.seats[history.side_of(side)]),
        };
        let keys = Pair::from_fn(key);
        // A person who changes sides with a machine is still the same person.
        let has_changed = |side: Side| (keys[side] == PERSON) != old.is_person(from[side]);
        if Side::BOTH.into_iter().all(has_changed) && old.is_person(Side::Min) != old.is_person(Side::Max) {
            from = Pair { min: from.max, max: from.min };
        }
        let names = Pair::from_fn(|side| match old.is_person(from[side]) {
            true => old.names[from[side]].clone(),
            false => default_name(from[side]),
        });
        let seat = |side| {
            if keys[side] == PERSON { Ok(person(&names[side])) } else { lobby.programs.find(&keys[side]) }
        };

        let mut room =
            Room::new(Scoresheet::new(&options)?, Pair { min: seat(Side::Min)?, max: seat(Side::Max)? });
        for side in Side::BOTH.into_iter().filter(|&side| keys[side] == PERSON && !self.alone) {
            if let Some(secret) = old.invitations[from[side]] {
                room.invite(side, secret);
            }
        }
        (room.names, room.pace) = (names, old.pace);
        room.set_pause(if old.pause == Pause::ByHost { Pause::ByHost } else { Pause::Off });
        Ok(room)
    }
}

pub(super) fn read_start(text: &str) -> Result<Position> {
    let start = kalah::input::position(text)?;
    ensure!(!start.is_over(), "each side needs a stone in its bowls, or the game is already over");
    Ok(start)
}
