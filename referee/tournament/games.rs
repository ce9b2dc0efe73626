//! The games on file, boiled down so that a whole class's fit in a few megabytes.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    path::Path,
    sync::Arc,
};

use anyhow::Result;
use kalah::{Capture, Position, Side};
use serde::{Deserialize, Serialize};

use super::{journal::Reader, schedule::GameId};
use crate::{
    game::record::{Reason, Record},
    support::text,
};

/// How much of a verdict's words is kept in memory and shown in reports.
pub(crate) const DETAIL_CHARACTERS: usize = 1000;

/// A line of `RUN/games/*.jsonl`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Finished {
    pub id: GameId,
    pub round: u32,
    pub record: Record,
}

pub(crate) struct Game {
    pub start: Position,
    pub moves: Box<[u8]>,
    /// MIN's, with a forfeit counted as all the stones.
    pub margin: i32,
    pub cpu: [f64; 2],
    pub forfeit: Option<Forfeit>,
    capture: Capture,
}

pub(crate) struct Forfeit {
    pub reason: Reason,
    pub detail: Arc<str>,
    by: [bool; 2],
}

impl Game {
    pub(crate) fn margin_of(&self, side: Side) -> i32 {
        if side == Side::Min { self.margin } else { -self.margin }
    }

    pub(crate) fn forfeit_by(&self, side: Side) -> Option<&Forfeit> {
        self.forfeit.as_ref().filter(|forfeit| forfeit.by[side.index()])
    }

    /// The start, and the position after each move.
    pub(crate) fn positions(&self) -> Vec<Position> {
        let after = self.moves.iter().scan(self.start, |position, &bowl| {
            *position = position.play(bowl.into(), self.capture).expect("the moves were checked when read");
            Some(*position)
        });
        [self.start].into_iter().chain(after).collect()
    }

    /// Equal for games that went the very same way.
    pub(crate) fn course(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((self.start, &self.moves, self.margin))
    }
}

#[derive(Default)]
pub(crate) struct Games {
    by_id: HashMap<GameId, Game>,
    /// A broken player fails the same way in most of its games.
    details: HashSet<Arc<str>>,
    reader: Reader,
}

impl Games {
    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    pub(crate) fn get(&self, id: GameId) -> Option<&Game> {
        self.by_id.get(&id)
    }

    pub(crate) fn read(&mut self, folder: &Path, writer: &str) -> Result<()> {
        let mut reader = std::mem::take(&mut self.reader);
        let outcome = reader.read(folder, writer, |finished| self.add(&finished));
        self.reader = reader;
        outcome
    }

    /// Says whether it is a sound, finished game. Of two with one id, the first stands.
    pub(crate) fn add(&mut self, Finished { id, record, .. }: &Finished) -> bool {
        let (Some(verdict), Ok(_)) = (&record.verdict, record.replay()) else { return false };
        let forfeit = (verdict.reason != Reason::Score).then(|| {
            let detail: Arc<str> = text::shorten(&verdict.detail, DETAIL_CHARACTERS).into();
            let detail = self.details.get(&detail).cloned().unwrap_or(detail);
            self.details.insert(detail.clone());
            Forfeit { reason: verdict.reason, detail, by: Side::BOTH.map(|side| verdict.is_forfeit_by(side)) }
        });
        self.by_id.entry(*id).or_insert(Game {
            start: record.start,
            moves: record.moves.iter().map(|&bowl| bowl as u8).collect(),
            margin: verdict.margin(Side::Min, record.start.stones()),
            cpu: Side::BOTH.map(|side| record.cpu[side]),
            forfeit,
            capture: record.capture,
        });
        true
    }
}
