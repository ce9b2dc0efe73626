//! What the two programs and the benchmarks need beyond playing and solving. Not a stable interface.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{EngineError, Query, Settings, Solver};
use crate::{
    book::{self, Oracle},
    opponent::prepared,
    rules::{Capture, Position, Rules},
    system::{
        clock::{Clock, Deadline},
        limits::MIB,
        vector::Level,
    },
    tables::{Endgame, Index},
};
pub use crate::{
    search::proof::{Checkpoint, CheckpointError},
    support::*,
    train::Training,
};

/// The lines that players and referees exchange.
pub mod protocol {
    pub use crate::protocol::*;
}

/// The CPU that this process has used, user and system, on all its threads.
pub fn process_cpu() -> Duration {
    Clock::Process.now()
}

/// The names of the vector levels that this processor has, narrowest first.
pub fn vector_levels() -> Vec<&'static str> {
    Level::available().into_iter().map(Level::name).collect()
}

fn vector_level(name: Option<&str>) -> Level {
    Level::available().into_iter().find(|level| Some(level.name()) == name).unwrap_or_else(Level::widest)
}

/// The most stones for which an endgame table can be built in this many MiB.
pub fn table_stones_fitting(bowls: usize, memory: usize) -> u32 {
    Endgame::stones_fitting(bowls, memory.saturating_mul(MIB))
}

/// Builds an endgame table, and stores it if a folder is given. Returns the file and the entries.
///
/// # Errors
/// If the memory cannot be had or the file cannot be written.
pub fn build_table(
    settings: &Settings,
    bowls: usize,
    stones: u32,
    vector: Option<&str>,
    folder: Option<&Path>,
) -> Result<(Option<PathBuf>, usize), EngineError> {
    let table = Endgame::new(Rules::new(bowls, settings.capture), stones)?;
    table.grow(stones, vector_level(vector), settings.threads, &Deadline::NEVER);
    Ok((folder.map(|folder| table.save(folder)).transpose()?, Index::of(bowls).boards_up_to(stones)))
}

/// The bytes of the opening book for one rule. `report` is told the entries so far.
///
/// # Errors
/// If the memory cannot be had, or a stored table cannot be used.
pub fn compile_book(settings: &Settings, report: impl FnMut(usize)) -> Result<Vec<u8>, EngineError> {
    Ok(book::compile(&mut bookless_oracle(settings)?, report))
}

/// The cunning style's first turns for one rule. `report` is told the share that is done.
///
/// # Errors
/// As [`compile_book`].
pub fn prepare_first_turns(settings: &Settings, report: impl FnMut(f32)) -> Result<String, EngineError> {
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
    let mut oracle = Settings { book: false, ..settings.clone() }.oracle(
        book::BOWLS,
        Level::widest(),
        &Deadline::NEVER,
    )?;
    oracle.prover.grow_for(usual_start().board(), 1e8, &Deadline::NEVER);
    Ok(oracle)
}

/// Solves a fixed set of positions from nothing on one thread, and returns the nodes.
///
/// # Errors
/// If the memory cannot be had.
pub fn bench(vector: Option<&str>) -> Result<u64, EngineError> {
    const BOARDS: [(usize, u32); 4] = [(6, 3), (5, 4), (4, 6), (8, 2)];
    let mut nodes = 0;
    for (capture, (bowls, stones)) in
        Capture::BOTH.into_iter().flat_map(|capture| BOARDS.map(|board| (capture, board)))
    {
        let mut solver = Solver::new(&Settings { capture, book: false, memory: 128, ..Settings::default() })?;
        solver.vector = vector_level(vector);
        let start = Position::start(bowls, stones).expect("a legal board");
        nodes += solver.solve(&start, &Query::default()).nodes;
    }
    Ok(nodes)
}
