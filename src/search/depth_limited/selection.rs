//! What a selective search leaves out. The figures suit the learned evaluation.

use crate::eval::STONE;

/// Futility pruning: a bound outside the window, if the evaluation is further outside than a search of this
/// depth is likely to correct.
#[inline(always)]
pub(super) fn futile(evaluation: i32, depth: u32, (alpha, beta): (i32, i32)) -> Option<i32> {
    let margin = STONE / 2 + STONE * 3 / 4 * depth as i32;
    if evaluation - margin >= beta {
        Some(evaluation - margin)
    } else {
        (evaluation + margin <= alpha).then_some(evaluation + margin)
    }
}

/// Late move reductions: the depth taken from a move that `rank` others come before.
#[inline(always)]
pub(super) fn reduction(depth: u32, rank: u32) -> u32 {
    ((6 * rank + depth) / 16).min(depth - 1)
}
