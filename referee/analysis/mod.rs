//! What each move of a game cost against perfect play.

mod line;
mod loss;

use anyhow::Result;
use kalah::{Position, Side, Solution};
use serde::Serialize;

pub(crate) use self::{
    line::{Evaluate, Line, ReviewedMove},
    loss::{Evaluation, Value, move_name, serialize_move},
};
use crate::game::record::Record;

/// One move, judged. Values are its mover's final margin under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Judged {
    pub side: Side,
    #[serde(rename = "move")]
    pub bowl: usize,
    /// The value before the move.
    pub value: i32,
    /// A best move: the one played, if that lost nothing.
    pub best: usize,
    /// The stones lost: the value before less the value after.
    pub lost: i32,
    /// Whether the figures are proven; otherwise they are estimates.
    pub exact: bool,
}

/// Judges every move of `record`. `solve` must follow the record's capture rule. It is asked about the last
/// position first, since what a solver learns there helps with the earlier ones.
pub(crate) fn review_with(
    record: &Record,
    mut solve: impl FnMut(&Position) -> Solution,
) -> Result<Vec<Judged>> {
    let positions = record.replay()?;
    let mut solutions: Vec<Solution> = positions.iter().rev().map(&mut solve).collect();
    solutions.reverse();
    let judge = |(at, &bowl): (usize, &usize)| {
        let (side, before, after) = (positions[at].mover(), &solutions[at], &solutions[at + 1]);
        let kept = if positions[at + 1].mover() == side { after.worth.value } else { -after.worth.value };
        // Two estimates may disagree; but the best move loses nothing, and no move gains.
        let is_best = before.best == Some(bowl) || kept >= before.worth.value;
        let value = if before.worth.is_exact() || !is_best { before.worth.value } else { kept };
        Judged {
            side,
            bowl,
            value,
            best: if is_best { bowl } else { before.best.unwrap_or(bowl) },
            lost: if is_best { 0 } else { value - kept },
            exact: before.worth.is_exact() && (after.worth.is_exact() || before.best == Some(bowl)),
        }
    };
    Ok(record.moves.iter().enumerate().map(judge).collect())
}

/// The stones that `side` lost in all.
pub(crate) fn total_lost(moves: &[Judged], side: Side) -> i32 {
    moves.iter().filter(|judged| judged.side == side).map(|judged| judged.lost).sum()
}

/// The index of the last move that changed who wins under perfect play.
pub(crate) fn deciding_move(moves: &[Judged]) -> Option<usize> {
    moves.iter().rposition(|judged| judged.value.signum() != (judged.value - judged.lost).signum())
}
