//! The one door that every front end uses.

mod levels;
mod player;
mod settings;
mod solver;
pub mod tools;

pub use levels::Opponent;
pub use player::{Choice, Player};
pub use settings::{Settings, Style};
pub use solver::{Query, Solution, Solver, Worth};

use crate::tables::TableError;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    #[error("the game is over")]
    GameOver,
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("not enough memory: {0}")]
    Memory(#[from] std::io::Error),
}
