//! What one move lost against perfect play.

use kalah::{Side, Solution};
use serde::{Serialize, Serializer};

use crate::session::Move;

/// A final margin under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub margin: i32,
    /// Whether it is proven; otherwise it is an estimate.
    pub exact: bool,
}

/// What a position is worth to its mover, and a move that gets that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evaluation {
    pub value: Value,
    pub best: Option<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Loss {
    #[serde(rename = "move", serialize_with = "serialize_move")]
    pub played: Move,
    /// The mover's final margin under perfect play, before the move.
    pub value: i32,
    /// A best move: the one played, if that lost nothing.
    #[serde(serialize_with = "serialize_move")]
    pub best: Move,
    /// The value before less the value after.
    pub lost: i32,
    /// Whether the figures are proven; otherwise they are estimates.
    pub exact: bool,
}

impl Loss {
    /// `kept` is what the same player is left with after the move.
    pub(crate) fn of(played: Move, before: Evaluation, kept: Value) -> Loss {
        let was_best = before.best == Some(played);
        // Two estimates may disagree; but the best move loses nothing, and no move gains.
        let is_sound = was_best || kept.margin >= before.value.margin;
        let value = if is_sound && !before.value.exact { kept.margin } else { before.value.margin };
        Loss {
            played,
            value,
            best: before.best.filter(|_| !is_sound).unwrap_or(played),
            lost: if is_sound { 0 } else { value - kept.margin },
            exact: before.value.exact && (kept.exact || was_best),
        }
    }

    /// Whether the move changed who wins under perfect play.
    pub(crate) fn changes_result(&self) -> bool {
        self.value.signum() != (self.value - self.lost).signum()
    }
}

impl Value {
    /// This value of `mover`'s, as `side` sees it.
    pub(crate) fn seen_by(self, side: Side, mover: Side) -> Value {
        Value { margin: if side == mover { self.margin } else { -self.margin }, ..self }
    }
}

impl From<kalah::Worth> for Value {
    fn from(worth: kalah::Worth) -> Value {
        Value { margin: worth.value, exact: worth.is_exact() }
    }
}

impl From<&Solution> for Evaluation {
    fn from(solution: &Solution) -> Evaluation {
        Evaluation { value: solution.worth.into(), best: solution.best.map(Move::Sow) }
    }
}

/// The bowl's number, or `swap`.
pub(crate) fn move_name(played: Move) -> String {
    played.bowl().map_or("swap".to_owned(), |bowl| bowl.to_string())
}

pub(crate) fn serialize_move<S: Serializer>(played: &Move, serializer: S) -> Result<S::Ok, S::Error> {
    match played {
        Move::Sow(bowl) => bowl.serialize(serializer),
        Move::Swap => "swap".serialize(serializer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn however_estimates_disagree_a_move_is_blamed_only_in_favour_of_another() {
        let values = (-3..=3).flat_map(|margin| [true, false].map(|exact| Value { margin, exact }));
        for (value, kept) in values.clone().flat_map(|value| values.clone().map(move |kept| (value, kept))) {
            let before = Evaluation { value, best: Some(Move::Sow(0)) };
            let (best, other) = (Loss::of(Move::Sow(0), before, kept), Loss::of(Move::Sow(1), before, kept));
            assert_eq!((best.lost, best.best, best.exact), (0, Move::Sow(0), value.exact));
            assert_eq!(other.lost, (value.margin - kept.margin).max(0));
            assert_eq!(other.best == other.played, other.lost == 0);
            assert_eq!(other.exact, value.exact && kept.exact);
        }
    }
}
