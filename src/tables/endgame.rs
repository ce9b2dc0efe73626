//! A table that grows a level at a time while others read it, or one mapped from a file.

use std::{
    io,
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use memmap2::Mmap;

use super::{
    build::{BIAS, LevelBuilder},
    index::Index,
    plans::Plans,
};
use crate::{
    board::{Board, Rules},
    system::{clock::Deadline, pages::Arena, vector::Level},
};

/// Past this a gain no longer fits an entry.
const MOST_STONES: u32 = 120;
/// A generous measure of the plans and strips that building needs, for each side that it ranks.
const WORKING_BYTES_PER_SIDE: usize = 128;

enum Storage {
    Growing { arena: Arena, plans: Mutex<Vec<Plans>> },
    Mapped { file: Mmap, entries: Range<usize> },
}

pub(crate) struct Endgame {
    rules: Rules,
    index: &'static Index,
    capacity: u32,
    storage: Storage,
}

impl Endgame {
    /// An empty table with room for `capacity` stones. Only what is built takes up memory.
    pub(crate) fn new(rules: Rules, capacity: u32) -> io::Result<Endgame> {
        let index = Index::of(rules.bowls());
        let arena = Arena::with_capacity(index.level(capacity).end)?;
        let table =
            Endgame { rules, index, capacity, storage: Storage::Growing { arena, plans: Mutex::default() } };
        table.grow(0, Level::widest(), 1, &Deadline::NEVER);
        Ok(table)
    }

    /// A table that this process already has for these rules and this capacity, or a new one.
    pub(crate) fn shared(rules: Rules, capacity: u32) -> io::Result<Arc<Endgame>> {
        static TABLES: Mutex<Vec<Arc<Endgame>>> = Mutex::new(Vec::new());
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = tables.iter().find(|table| table.rules == rules && table.capacity == capacity) {
            return Ok(Arc::clone(table));
        }
        // An idle table waits for the next game of its kind, until another kind needs the room.
        tables.retain(|table| Arc::strong_count(table) > 1);
        let table = Arc::new(Endgame::new(rules, capacity)?);
        tables.push(Arc::clone(&table));
        Ok(table)
    }

    pub(super) fn mapped(rules: Rules, stones: u32, file: Mmap, start: usize) -> Endgame {
        let index = Index::of(rules.bowls());
        let entries = start..start + index.level(stones).end;
        Endgame { rules, index, capacity: stones, storage: Storage::Mapped { file, entries } }
    }

    /// The most stones for which a table can be built in this many bytes.
    pub(crate) fn stones_fitting(bowls: usize, bytes: usize) -> u32 {
        let most = MOST_STONES.min(Index::of(bowls).most_stones());
        (1..=most).take_while(|&stones| Endgame::bytes_to_build(bowls, stones) <= bytes).count() as u32
    }

    pub(crate) fn bytes_to_build(bowls: usize, stones: u32) -> usize {
        let index = Index::of(bowls);
        index.level(stones).end
            + (0..stones).map(|total| index.width(total) * WORKING_BYTES_PER_SIDE).sum::<usize>()
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn capacity(&self) -> u32 {
        self.capacity
    }

    /// The table as far as it is built.
    pub(crate) fn lookup(&self) -> Lookup<'_> {
        let entries = match &self.storage {
            Storage::Growing { arena, .. } => arena.finished(),
            Storage::Mapped { file, entries } => &file[entries.clone()],
        };
        let stones =
            (1..=self.capacity).take_while(|&stones| self.index.level(stones).end <= entries.len()).count();
        Lookup { index: self.index, entries, stones: stones as u32 }
    }

    /// Builds the levels up to `stones` or the capacity. Returns false if the deadline came first.
    pub(crate) fn grow(&self, stones: u32, vector: Level, threads: usize, deadline: &Deadline) -> bool {
        let Storage::Growing { arena, plans } = &self.storage else { return true };
        (0..=stones.min(self.capacity)).all(|stones| {
            arena.extend(self.index.level(stones).end, |finished, level| {
                let mut plans = plans.lock().unwrap_or_else(PoisonError::into_inner);
                let known = plans.len() as u32;
                plans.extend((known..stones).map(|total| Plans::new(self.rules, total, self.capacity)));
                let builder =
                    LevelBuilder { rules: self.rules, index: self.index, plans: &plans, finished, deadline };
                let filled = builder.fill(stones, level, vector, threads);
                if filled && stones == self.capacity {
                    plans.clear();
                }
                filled
            })
        })
    }
}

/// Reads the boards with at most `stones` in play.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub index: &'static Index,
    pub(super) entries: &'a [u8],
    pub stones: u32,
}

impl Lookup<'_> {
    /// What the mover still gains under perfect play, if the board is in the table.
    #[inline(always)]
    pub(crate) fn gain(&self, board: Board) -> Option<i32> {
        (board.stones() <= self.stones).then(|| self.gain_at(self.index.number(board)))
    }

    #[inline(always)]
    pub(crate) fn gain_at(&self, number: u64) -> i32 {
        i32::from(self.entries[number as usize]) - BIAS
    }

    #[inline(always)]
    pub(crate) fn address(&self, number: u64) -> *const u8 {
        self.entries.as_ptr().wrapping_add(number as usize)
    }

    /// The same table, cut down to fewer stones.
    #[must_use]
    pub(crate) fn up_to(self, stones: u32) -> Self {
        Lookup { stones: stones.min(self.stones), ..self }
    }
}
