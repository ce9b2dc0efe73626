//! Alpha-beta: to the end of the game where that fits, and to a depth where it does not.

pub mod lookahead;
pub mod pace;
pub mod proof;
pub mod queue;
