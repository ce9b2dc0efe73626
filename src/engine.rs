//! The interface that every front end uses.

mod error;
mod handicap;
mod levels;
mod player;
mod settings;
mod solver;
pub mod tools;

pub use error::EngineError;
pub use levels::Opponent;
pub use player::{Choice, Player};
pub use settings::{Settings, Style};
pub use solver::{Query, Solution, Solver, Worth};
