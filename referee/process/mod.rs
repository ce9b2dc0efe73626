//! Starts, meters, sandboxes and cleans up one process tree. It knows nothing of Kalah.
//!
//! ```text
//! referee ── socket: orders and reports ── supervisor (meters, reaps, keeps stderr, kills)
//!    └────── pipes: the moves ──────────── player, and all that it starts
//! ```

pub(crate) mod archive;
mod build;
mod child;
pub(crate) mod link;
pub(crate) mod os;
pub(crate) mod sandbox;
mod supervisor;
pub(crate) mod wire;

pub(crate) use build::run_build;
pub(crate) use sandbox::check_sandbox;
pub(crate) use supervisor::supervise_if_asked;
pub(crate) use wire::{Ending, Meter};
