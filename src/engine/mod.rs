//! The interface that every front end uses.

mod levels;
mod player;
pub mod precompute;
mod settings;
mod solver;
mod strategy;

pub use levels::Opponent;
pub use player::{Choice, Player};
pub use settings::{Settings, Style, VectorLevel};
pub use solver::{Query, Solution, Solver, Worth};

use crate::{board::SizeError, search::proof::CheckpointError, tables::TableError};

/// Why the engine cannot start or move.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// A move was asked for in a finished position.
    #[error("the game is over")]
    GameOver,
    /// The board is too big for the engine.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// A checkpoint cannot be read or written.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// A stored table cannot be read or written.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The system refused even the smallest tables.
    #[error("not enough memory")]
    Memory(#[from] std::io::Error),
}
