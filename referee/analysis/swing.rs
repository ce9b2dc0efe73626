//! The last move that changed who wins under perfect play, in words.

use super::{line::ReviewedMove, loss::Loss};
use crate::{
    game::record::{Reason, Verdict},
    session::Move,
};

/// Its place among the reviewed moves of a whole line.
pub(crate) fn last_swing(moves: &[ReviewedMove]) -> Option<usize> {
    moves.iter().rposition(|made| made.loss.changes_result())
}

/// The number of the move at this place, from 1. A swap shares its number with the move after it.
pub(crate) fn move_number(moves: &[ReviewedMove], at: usize) -> usize {
    1 + moves[..at].iter().filter(|made| made.loss.played != Move::Swap).count()
}

/// What a review says of the line that these moves make. A swing has decided only a game that was played out.
pub(crate) fn swing_words(
    moves: &[ReviewedMove],
    verdict: Option<&Verdict>,
    name: impl Fn(&ReviewedMove) -> String,
) -> Option<String> {
    let swing = last_swing(moves);
    let (at, made) = (swing.unwrap_or(0), moves.get(swing.unwrap_or(0))?);
    let (Loss { played, value, best, lost, .. }, who) = (made.loss, name(made));
    let caveat = if moves[at..].iter().all(|made| made.loss.exact) { "" } else { ", by estimate" };
    let reason = verdict.map(|verdict| verdict.reason);
    let no_move = match reason {
        Some(Reason::Score) => "No move changed",
        Some(_) => "A forfeit decided the game. Until then no move had changed",
        None => "So far no move has changed",
    };
    if swing.is_none() {
        return Some(format!(
            "{no_move} the outcome{caveat}: it was {} for {who} from the start.",
            outcome(value)
        ));
    }
    let (which, deed) = match played {
        Move::Sow(bowl) => (format!("move {}", move_number(moves, at)), format!("sowed bowl {bowl}")),
        Move::Swap => ("the swap".to_owned(), "swapped".to_owned()),
    };
    let lead = match reason {
        Some(Reason::Score) => format!("Decided by {which}, the last to change the outcome"),
        Some(_) => {
            format!("A forfeit decided the game. Until then the last to change the outcome was {which}")
        }
        None => format!("So far the last to change the outcome is {which}"),
    };
    let better = best.bowl().map_or("the swap".to_owned(), |bowl| format!("bowl {bowl}"));
    let (before, after) = (outcome(value), outcome(value - lost));
    Some(format!("{lead}{caveat}: {who} {deed} in place of {better}, and turned {before} into {after}."))
}

fn outcome(margin: i32) -> String {
    match margin {
        ..0 => format!("a loss by {}", -margin),
        0 => "a draw".to_owned(),
        1.. => format!("a win by {margin}"),
    }
}
