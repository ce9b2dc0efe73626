//! The interface that every front end uses.

mod analysis;
mod levels;
mod many;
mod player;
pub mod precompute;
mod settings;
mod solution;
mod solver;
mod strategy;

pub use levels::Opponent;
pub use player::{Choice, Player};
pub use settings::{Settings, Style, VectorLevel};
pub use solution::{Outcome, Query, Solution, Worth};
pub use solver::Solver;

use crate::{
    board::{PACKED_BOWLS, PACKED_STONES},
    rules::PositionError,
    search::proof::CheckpointError,
    tables::TableError,
};

/// Why the engine cannot start or move.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// A move was asked for in a finished position.
    #[error("the game is over")]
    GameOver,
    /// No board has that size.
    #[error(transparent)]
    Size(#[from] PositionError),
    /// Only the depth-limited search takes the board.
    #[error(
        "endgame tables and checkpoints are for boards of up to {PACKED_BOWLS} bowls and {PACKED_STONES} stones"
    )]
    TooWide,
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
