//! How much depth each move of a selective search gets.

use super::Child;

/// Depths are in quarters of a move. What each move costs of them was tuned by matches.
pub(super) const MOVE: i32 = 4;

// These are in 256ths of a quarter, for each unit of what they weigh.
const BELOW_WINDOW: i32 = 30;
const ABOVE_WINDOW: i32 = 24;
const BEHIND_BEST: i32 = 11;
const LATE_AND_DEEP: i32 = 5;
const CERTAIN: i32 = 11;

/// The uncertainty of a typical board.
const USUAL_UNCERTAINTY: i32 = 20;
/// An uncertainty that is higher by more than this earns no more depth.
const MOST_EXCESS: i32 = 16;
/// The 256ths by which each unit of certainty widens the distance from the window.
const WIDENING: i32 = 10;
const LEAST_WIDTH: i32 = 64;

/// An extra turn is free.
#[inline(always)]
pub(super) fn cost<W>(child: &Child<W>) -> i32 {
    MOVE * i32::from(child.gain.passed)
}

/// How a move compares with the others of its board.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    /// It was best in an earlier search, which says more than its evaluation.
    pub is_hint: bool,
    /// The moves that are searched before it.
    pub rank: i32,
    /// How far its evaluation is below the highest.
    pub behind: i32,
}

/// The depth that a move loses at its first try. It is large where the evaluation is sure to be far from the window.
#[inline(always)]
pub(super) fn reduction<W>(
    child: &Child<W>,
    standing: Standing,
    depth: i32,
    (alpha, beta): (i32, i32),
) -> i32 {
    let (worth, certainty) = (child.worth(), USUAL_UNCERTAINTY - child.uncertainty);
    let distance = BELOW_WINDOW * (alpha - worth).max(0) + ABOVE_WINDOW * (worth - beta).max(0);
    let width = (256 + WIDENING * certainty).max(LEAST_WIDTH);
    let by_worth =
        if standing.is_hint { 0 } else { ((distance * width) >> 8) + BEHIND_BEST * standing.behind };
    (by_worth + LATE_AND_DEEP * standing.rank.min(2) * depth + CERTAIN * certainty.max(-MOST_EXCESS)) >> 8
}
