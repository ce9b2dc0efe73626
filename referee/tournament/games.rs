//! The games on file, boiled down so that a whole class's fit in a few megabytes.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result};
use kalah::{Capture, Position, Side};
use serde::{Deserialize, Serialize};

use super::{journal::JournalReader, schedule::GameId};
use crate::{
    game::{
        History,
        record::{Pair, Reason, Record, Verdict},
    },
    player::{Category, PlayerName, fingerprint::digest},
    process::Meter,
    session::{Fault, Ply},
    support::text,
};

const SHOWN_CHARACTERS: usize = 1000;

/// A line of `RUN/games/*.jsonl`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Finished {
    pub id: GameId,
    pub round: u32,
    pub record: Record,
}

impl Finished {
    /// Fails unless it is a sound, finished game.
    pub(super) fn verdict(&self) -> Result<&Verdict> {
        self.record.validate()?;
        self.record.verdict.as_ref().context("the game has no verdict")
    }
}

/// A finished game. Its players are known by their seat, the side on which they began, as in a fixture.
pub(crate) struct GameSummary {
    pub start: Position,
    pub moves: Box<[u8]>,
    /// Whether the first move earned no extra turn, by the pie rule.
    pub pie: bool,
    /// Whether the players changed sides after the first turn.
    pub swapped: bool,
    /// Of the player who began as MIN, with a forfeit counted as all the stones.
    pub margin: i32,
    cpu: [f64; 2],
    forfeits: [Option<Forfeit>; 2],
    capture: Capture,
    meters: [Option<Meter>; 2],
    unmetered: [bool; 2],
}

#[derive(Clone)]
pub(crate) struct Forfeit {
    pub reason: Reason,
    /// The side of the board that the player held.
    pub side: Side,
    pub fault: Arc<Fault>,
}

impl Forfeit {
    /// A few words that follow the player's name, and are the same for all forfeits of one cause.
    pub(crate) fn cause(&self) -> String {
        self.fault.summary()
    }

    /// All that there is to say of this one, as far as a report has room.
    pub(crate) fn words(&self) -> String {
        text::shorten(&format!("{} {}", self.side, self.fault), SHOWN_CHARACTERS)
    }

    /// Whether it may be for want of something outside the player's files.
    pub(super) fn is_excusable(&self) -> bool {
        self.fault.missing_dependency || self.reason == Reason::CannotStart
    }
}

impl GameSummary {
    pub(crate) fn margin_of(&self, seat: Side) -> i32 {
        if seat == Side::Min { self.margin } else { -self.margin }
    }

    pub(crate) fn cpu_of(&self, seat: Side) -> f64 {
        self.cpu[seat.index()]
    }

    pub(crate) fn meter_of(&self, seat: Side) -> Option<Meter> {
        self.meters[seat.index()]
    }

    /// Whether it ran children that its meter could not count in full.
    pub(crate) fn is_unmetered(&self, seat: Side) -> bool {
        self.unmetered[seat.index()]
    }

    pub(crate) fn forfeit_by(&self, seat: Side) -> Option<&Forfeit> {
        self.forfeits[seat.index()].as_ref()
    }

    pub(crate) fn neither_started(&self) -> bool {
        self.forfeits.iter().all(Option::is_some)
    }

    /// Each move with the seat that made it, and the swap if there was one. They carry no CPU.
    pub(crate) fn plies(&self) -> Vec<Ply> {
        let nobody = Pair::from_fn(|_| PlayerName::new("", Category::Program));
        let record = Record {
            pie: self.pie,
            swapped: self.swapped,
            moves: self.moves.iter().map(|&bowl| bowl.into()).collect(),
            move_cpu: vec![0.0; self.moves.len()],
            ..Record::new(self.start, self.capture, nobody)
        };
        History::of_record(&record).expect("the record was checked when read").all().to_vec()
    }

    /// Equal for games that went the very same way.
    pub(crate) fn course(&self) -> u64 {
        let course = (self.start, &self.moves, self.swapped, self.margin);
        BuildHasherDefault::<DefaultHasher>::default().hash_one(course)
    }
}

#[derive(Default)]
pub(crate) struct Games {
    by_id: HashMap<GameId, GameSummary>,
    /// A broken player fails the same way in most of its games.
    faults: HashMap<u64, Arc<Fault>>,
    reader: JournalReader,
}

impl Games {
    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    pub(crate) fn get(&self, id: GameId) -> Option<&GameSummary> {
        self.by_id.get(&id)
    }

    pub(super) fn read(&mut self, folder: &Path, writer: &str) -> Result<()> {
        let mut reader = std::mem::take(&mut self.reader);
        let outcome = reader.read(folder, writer, |finished| self.add(&finished));
        self.reader = reader;
        outcome
    }

    /// Fails unless it is a sound, finished game. Of two with one id, the first stands.
    pub(super) fn add(&mut self, finished: &Finished) -> Result<()> {
        let (Finished { id, record, .. }, verdict) = (finished, finished.verdict()?);
        let sides = Side::BOTH.map(|seat| record.side_of(seat));
        let forfeits = sides.map(|side| {
            let fault = verdict.fault(side)?;
            let fault =
                self.faults.entry(digest([fault.to_string()])).or_insert_with(|| fault.clone()).clone();
            Some(Forfeit { reason: verdict.reason, side, fault })
        });
        self.by_id.entry(*id).or_insert(GameSummary {
            start: record.start,
            moves: record.moves.iter().map(|&bowl| bowl as u8).collect(),
            pie: record.pie,
            swapped: record.swapped,
            margin: verdict.margin(sides[0], record.start.stones()),
            cpu: sides.map(|side| record.cpu[side]),
            forfeits,
            capture: record.capture,
            meters: sides.map(|side| record.players[side].meter),
            unmetered: sides.map(|side| record.players[side].unmetered),
        });
        Ok(())
    }
}
