//! Makes the files that the engine loads or embeds: endgame tables, opening books and networks.
//!
//! The commands `player tables`, `player book` and `player train` call these.

use std::path::{Path, PathBuf};

use super::{EngineError, Settings};
pub use crate::train::Training;
use crate::{
    board::{Board, PACKED_BOWLS, Rules},
    book::{self, Oracle},
    opponent::prepared,
    rules::Position,
    system::{clock::Deadline, memory::MIB},
    tables::{Endgame, Index},
};

/// An endgame table, built to be stored for [`Settings::tables`].
pub struct EndgameTable(Endgame);

impl EndgameTable {
    /// The most stones in play for which a table can be built in this many MiB.
    ///
    /// # Errors
    /// If there are more than 8 bowls.
    pub fn most_stones(bowls: usize, memory: usize) -> Result<u32, EngineError> {
        if !(1..=PACKED_BOWLS).contains(&bowls) {
            return Err(EngineError::TooWide);
        }
        Ok(Endgame::stones_fitting(bowls, memory.saturating_mul(MIB)))
    }

    /// Values every board with up to `stones` in play, or with as many as fit [`Settings::memory`].
    ///
    /// # Errors
    /// If there are more than 8 bowls, or the memory cannot be had.
    pub fn build(settings: &Settings, bowls: usize, stones: u32) -> Result<EndgameTable, EngineError> {
        let stones = stones.min(EndgameTable::most_stones(bowls, settings.memory)?);
        let table = Endgame::new(Rules::new(bowls, settings.capture), stones)?;
        table.grow(stones, settings.vector.0, settings.threads, &Deadline::NEVER);
        Ok(EndgameTable(table))
    }

    /// The number of boards that it values.
    pub fn entries(&self) -> usize {
        Index::of(self.0.rules().bowls()).boards_up_to(self.0.capacity())
    }

    /// Stores it in a folder, and returns the file.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, folder: &Path) -> Result<PathBuf, EngineError> {
        Ok(self.0.save(folder)?)
    }
}

/// The bytes of the opening book for one rule. `report` is told the entries so far.
///
/// # Errors
/// If the memory cannot be had, or a stored table cannot be used.
pub fn opening_book(settings: &Settings, report: impl FnMut(usize)) -> Result<Vec<u8>, EngineError> {
    Ok(book::opening::compile(&mut bookless_oracle(settings)?, report))
}

/// The bytes of the book that keeps the value of 6,5 and of 6,6, for one rule. `report` is told the entries so far.
///
/// # Errors
/// As [`opening_book`].
pub fn floors(settings: &Settings, report: impl FnMut(usize)) -> Result<Vec<u8>, EngineError> {
    Ok(book::floors::compile(&mut bookless_oracle(settings)?, report))
}

/// The cunning style's first turns for one rule. `report` is told the share that is done.
///
/// # Errors
/// As [`opening_book`].
pub fn first_turns(settings: &Settings, report: impl FnMut(f32)) -> Result<String, EngineError> {
    const SECONDS: f32 = 2000.0;
    let half = Settings { memory: settings.memory / 2, threads: 1, ..settings.clone() };
    let tree_bytes = half.memory.saturating_mul(MIB);
    Ok(prepared::compile(&mut bookless_oracle(&half)?, &usual_start(), SECONDS, tree_bytes, report))
}

fn usual_start() -> Position {
    Position::start(book::BOWLS, book::STONES_A_BOWL).expect("a legal board")
}

/// Has its tables at full size from the start, since the work is known to be long.
fn bookless_oracle(settings: &Settings) -> Result<Oracle, EngineError> {
    let mut oracle = Settings { book: false, ..settings.clone() }.oracle(book::BOWLS, &Deadline::NEVER)?;
    oracle.grow_for(Board::of(&usual_start()), 1e8, &Deadline::NEVER);
    Ok(oracle)
}
