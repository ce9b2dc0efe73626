//! How a game ended.

use std::cmp::Ordering;

use kalah::{Position, Side};
use serde::{Deserialize, Serialize};

use crate::session::Reason;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Winner {
    #[serde(rename = "MIN")]
    Min,
    #[serde(rename = "MAX")]
    Max,
    #[serde(rename = "draw")]
    Draw,
}

impl Winner {
    pub(crate) fn side(self) -> Option<Side> {
        match self {
            Winner::Min => Some(Side::Min),
            Winner::Max => Some(Side::Max),
            Winner::Draw => None,
        }
    }
}

impl From<Side> for Winner {
    fn from(side: Side) -> Winner {
        if side == Side::Min { Winner::Min } else { Winner::Max }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    /// When neither player could start, it is a draw with the reason `cannot_start`.
    pub winner: Winner,
    pub reason: Reason,
    /// Words for a person, in one or more lines; the first stands alone.
    pub(in crate::game) detail: String,
    /// MIN's and MAX's, as they stood at the end.
    pub kalahs: [u32; 2],
    /// Whether the game was forfeited for want of something outside the player's files, such as an interpreter.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing_dependency: bool,
}

impl Verdict {
    /// The verdict on a game that was played to its `end`.
    pub(crate) fn by_score(end: &Position) -> Verdict {
        let [min, max] = Side::BOTH.map(|side| end.kalah(side));
        let (winner, detail) = match min.cmp(&max) {
            Ordering::Greater => (Winner::Min, format!("MIN wins {min} to {max}")),
            Ordering::Less => (Winner::Max, format!("MAX wins {max} to {min}")),
            Ordering::Equal => (Winner::Draw, format!("a draw, {min} each")),
        };
        Verdict { winner, reason: Reason::Score, detail, kalahs: [min, max], missing_dependency: false }
    }

    /// For a person, in one or more lines; the first stands alone.
    pub(crate) fn words(&self) -> String {
        self.detail.clone()
    }

    /// Whether `side` forfeited; both did if neither could start.
    pub(crate) fn is_forfeit_by(&self, side: Side) -> bool {
        self.reason != Reason::Score && self.winner != side.into()
    }

    /// By how many stones `side` won. A forfeit loses by all the `stones` on the board.
    pub(crate) fn margin(&self, side: Side, stones: u32) -> i32 {
        match (self.reason, self.winner.side()) {
            (Reason::Score, _) => self.kalahs[side.index()] as i32 - self.kalahs[side.other().index()] as i32,
            (_, Some(winner)) if winner == side => stones as i32,
            (_, Some(_)) => -(stones as i32),
            (_, None) => 0,
        }
    }
}
