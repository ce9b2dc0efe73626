//! Estimates of what the mover will still gain, kept up to date by the deltas of each move.

mod handmade;
pub mod learned;
pub mod network;
#[cfg(test)]
mod tests;

pub use handmade::Handmade;
pub use learned::Learned;

use crate::{
    rules::{Board, Bowls, Delta, Observer, named_enum},
    system::vector::Vector,
};

/// Estimates are in sixteenths of a stone.
pub const STONE: i32 = 16;

named_enum! {
    /// How a depth-limited search judges the boards at its horizon.
    Evaluation, "learned, handmade or difference" {
        /// A network, on the boards that have one; `Handmade` on the rest.
        #[default]
        Learned = "learned",
        /// The kalahs, the stones on each side and the moves that each side has.
        Handmade = "handmade",
        /// The kalahs alone.
        Difference = "difference",
    }
}

pub trait Evaluator: Observer + Copy {
    /// What the mover is expected to gain from here on, beyond the kalahs.
    fn outlook(&self, vector: impl Vector) -> i32;

    /// Tells apart the states in which one board has different outlooks.
    fn context(&self) -> bool {
        false
    }
}

/// Expects nothing, which leaves the kalah difference.
#[derive(Clone, Copy)]
pub struct Difference;

impl Observer for Difference {
    #[inline(always)]
    fn observe(&mut self, _: Delta, _: Board, _: Board) {}
}

impl Evaluator for Difference {
    #[inline(always)]
    fn outlook(&self, _: impl Vector) -> i32 {
        0
    }
}

/// The bowls whose counts differ.
#[inline(always)]
fn changed(before: Bowls, after: Bowls) -> impl Iterator<Item = usize> {
    Bowls(before.0 ^ after.0).occupied()
}
