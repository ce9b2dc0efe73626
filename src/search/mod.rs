//! Alpha-beta: to the end of the game where that fits, and to a depth where it does not.

pub(crate) mod depth_limited;
pub(crate) mod move_picker;
pub(crate) mod proof;
mod team;
#[cfg(test)]
mod tests;
pub(crate) mod time_manager;
mod turn_bound;
