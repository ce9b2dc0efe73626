//! Kalah: its rules, a solver and a player.
//!
//! [`Position`] holds the rules, [`Solver`] values positions and [`Player`] plays a game.

#![warn(missing_docs)]

mod book;
mod engine;
mod eval;
pub mod input;
mod opponent;
pub mod protocol;
mod rules;
mod search;
pub mod support;
mod system;
mod tables;
mod train;

#[doc(hidden)]
pub use engine::tools;
pub use engine::{Choice, EngineError, Opponent, Player, Query, Settings, Solution, Solver, Style, Worth};
pub use eval::Evaluation;
pub use rules::{
    Capture, Change, IllegalMove, MAX_BOWLS, MAX_STONES, ParseError, Position, PositionError, Side, Step,
    perft,
};
pub use search::{depth_limited::Algorithm, proof::Progress, time_manager::Pace};
pub use tables::TableError;
