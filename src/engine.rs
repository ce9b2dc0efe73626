//! The interface that every front end uses.

mod deadlines;
mod error;
mod handicap;
mod levels;
mod pie;
mod player;
mod settings;
mod solver;
mod strategy;
pub mod tools;

pub use error::EngineError;
pub use levels::Opponent;
pub use player::{Choice, Player};
pub use settings::{Settings, Style};
pub use solver::{Query, Solution, Solver, Worth};
