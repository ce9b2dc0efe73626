//! Kalah: its rules, a solver and a player.

mod engine;
mod rules;

pub use engine::{Choice, EngineError, Opponent, Player, Query, Settings, Solution, Solver, Worth};
pub use rules::{
    Capture, Change, IllegalMove, MAX_BOWLS, MAX_STONES, ParseError, Position, PositionError, Side, Step,
    perft,
};
