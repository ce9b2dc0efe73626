//! What a depth-limited search needs of an evaluation.

use crate::{
    rules::{Board, Delta, Observer, named_enum},
    system::vector::Vector,
};

/// Estimates are in sixteenths of a stone.
pub(crate) const STONE: i32 = 16;

named_enum! {
    /// How a depth-limited search evaluates the boards at its horizon.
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

pub(crate) trait Evaluator: Observer + Copy {
    /// What the mover is expected to gain from here on, beyond the kalahs, with this many stones in play.
    fn evaluate(&self, vector: impl Vector, stones: u32) -> i32;
}

/// Expects nothing, which leaves the kalah difference.
#[derive(Clone, Copy)]
pub(crate) struct Difference;

impl Observer for Difference {
    #[inline(always)]
    fn observe(&mut self, _: Delta, _: Board, _: Board) {}
}

impl Evaluator for Difference {
    #[inline(always)]
    fn evaluate(&self, _: impl Vector, _: u32) -> i32 {
        0
    }
}
