//! The games on file, boiled down so that a whole class's fit in a few megabytes.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result};
use kalah::{Capture, Position, Side};
use serde::{Deserialize, Serialize};

use super::{id::GameId, journal::JournalReader};
use crate::{
    game::{
        History,
        record::{Pair, Reason, Record, Verdict},
    },
    player::{Category, PlayerName},
    process::Meter,
    session::Ply,
    support::text,
};

/// How much of a verdict's words is kept in memory and shown in reports.
const DETAIL_CHARACTERS: usize = 1000;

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
    pub detail: Arc<str>,
    /// Whether it may be for want of something outside the player's files.
    pub is_excusable: bool,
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

    /// The side of the board that a seat's player held at the end.
    pub(crate) fn final_side(&self, seat: Side) -> Side {
        if self.swapped { seat.other() } else { seat }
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
    details: HashSet<Arc<str>>,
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
        // A record of an older referee does not say why a program could not start.
        let is_excusable = verdict.missing_dependency || verdict.reason == Reason::CannotStart;
        let (sides, words) = (Side::BOTH.map(|seat| record.side_of(seat)), verdict.words());
        let forfeits = sides.map(|side| {
            // When neither player started, the words are MIN's fault and then MAX's.
            let detail = match words.find("\nMAX ").filter(|_| verdict.is_forfeit_by(side.other())) {
                Some(end) if side == Side::Min => &words[..end],
                Some(end) => &words[end + 1..],
                None => &words,
            };
            verdict.is_forfeit_by(side).then(|| Forfeit {
                reason: verdict.reason,
                is_excusable,
                detail: self.intern(detail),
            })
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

    fn intern(&mut self, detail: &str) -> Arc<str> {
        let detail: Arc<str> = text::shorten(detail, DETAIL_CHARACTERS).into();
        self.details.insert(detail.clone());
        self.details.get(&detail).cloned().unwrap_or(detail)
    }
}
