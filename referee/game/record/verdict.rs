//! How a game ended.

use std::{cmp::Ordering, sync::Arc};

use kalah::{Position, Side};
use serde::{Deserialize, Serialize};

use super::Pair;
use crate::session::{Cause, Fault, Reason};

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Verdict {
    /// When neither player could start, it is a draw with the reason `cannot_start`.
    pub winner: Winner,
    pub reason: Reason,
    /// MIN's and MAX's, as they stood at the end.
    pub kalahs: [u32; 2],
    faults: Pair<Option<Arc<Fault>>>,
}

impl Verdict {
    /// The verdict on a game that was played to its `end`.
    pub(crate) fn by_score(end: &Position) -> Verdict {
        let winner = match end.margin(Side::Min).cmp(&0) {
            Ordering::Greater => Winner::Min,
            Ordering::Less => Winner::Max,
            Ordering::Equal => Winner::Draw,
        };
        let kalahs = Side::BOTH.map(|side| end.kalah(side));
        Verdict { winner, reason: Reason::Score, kalahs, faults: Pair::default() }
    }

    /// The verdict on a game that these faults ended in `position`. There is at least one.
    pub(crate) fn by_forfeit(faults: Pair<Option<Fault>>, position: &Position) -> Verdict {
        let (winner, fault) = match (&faults.min, &faults.max) {
            (Some(fault), None) => (Winner::Max, fault),
            (None, Some(fault)) => (Winner::Min, fault),
            (either, _) => (Winner::Draw, either.as_ref().expect("a forfeit has a fault")),
        };
        let (reason, kalahs) = (fault.reason(), Side::BOTH.map(|side| position.kalah(side)));
        Verdict {
            winner,
            reason,
            kalahs,
            faults: Pair { min: faults.min.map(Arc::new), max: faults.max.map(Arc::new) },
        }
    }

    /// What `side` forfeited by, if it did.
    pub(crate) fn fault(&self, side: Side) -> Option<&Arc<Fault>> {
        self.faults[side].as_ref()
    }

    /// For a person, in one or more lines; the first stands alone.
    pub(crate) fn words(&self) -> String {
        let [min, max] = self.kalahs;
        let blamed = |side| Some(format!("{side} {}", self.fault(side)?));
        match (self.reason, self.winner) {
            (Reason::Score, Winner::Min) => format!("MIN wins {min} to {max}"),
            (Reason::Score, Winner::Max) => format!("MAX wins {max} to {min}"),
            (Reason::Score, Winner::Draw) => format!("a draw, {min} each"),
            _ => Vec::from_iter(Side::BOTH.into_iter().filter_map(blamed)).join("\n"),
        }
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

/// The keys of a record's verdict. `detail` is for scripts and people, and is read only where `faults` is missing.
#[derive(Serialize, Deserialize)]
struct Stored {
    winner: Winner,
    reason: Reason,
    detail: String,
    kalahs: [u32; 2],
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    missing_dependency: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    faults: Option<Pair<Option<Fault>>>,
}

impl From<Verdict> for Stored {
    fn from(verdict: Verdict) -> Stored {
        let faults = Pair::from_fn(|side| verdict.fault(side).map(|fault| Fault::clone(fault)));
        let all = || [&faults.min, &faults.max].into_iter().flatten();
        Stored {
            winner: verdict.winner,
            reason: verdict.reason,
            detail: verdict.words(),
            kalahs: verdict.kalahs,
            missing_dependency: all().any(|fault| fault.missing_dependency),
            faults: all().any(|fault| !matches!(fault.cause, Cause::Told { .. })).then(|| faults.clone()),
        }
    }
}

impl From<Stored> for Verdict {
    fn from(Stored { winner, reason, detail, kalahs, missing_dependency, faults }: Stored) -> Verdict {
        // When neither player started, the words are MIN's fault and then MAX's.
        let both = detail.split_once("\nMAX ").filter(|_| winner == Winner::Draw);
        let told = |side: Side| {
            let words = both.map_or(&*detail, |(min, max)| if side == Side::Min { min } else { max });
            let words = words.strip_prefix(&format!("{side} ")).unwrap_or(words).to_owned();
            Fault { missing_dependency, ..Cause::Told { reason, words }.into() }
        };
        let faults = faults.unwrap_or_default();
        let fault = |side: Side| {
            let has_forfeited = reason != Reason::Score && winner != side.into();
            has_forfeited.then(|| Arc::new(faults[side].clone().unwrap_or_else(|| told(side))))
        };
        Verdict { winner, reason, kalahs, faults: Pair::from_fn(fault) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::process::Ending;

    fn position(text: &str) -> Position {
        text.parse().unwrap()
    }

    #[test]
    fn a_score_names_the_winner_first() {
        for (end, words, margin) in [
            ("0 5 0 3 MIN", "MIN wins 5 to 3", 2),
            ("0 1 0 7 MIN", "MAX wins 7 to 1", -6),
            ("0 4 0 4 MIN", "a draw, 4 each", 0),
        ] {
            let verdict = Verdict::by_score(&position(end));
            assert_eq!((&*verdict.words(), verdict.margin(Side::Min, 8)), (words, margin));
            assert_eq!(verdict.margin(Side::Max, 8), -margin);
            assert!(Side::BOTH.iter().all(|&side| verdict.fault(side).is_none()));
        }
    }

    #[test]
    fn a_forfeit_loses_by_all_the_stones_and_is_stored_as_data() {
        let fault = Fault { stderr: vec!["oops".to_owned()], ..Cause::Ended(Ending::Status(127)).into() };
        let verdict = Verdict::by_forfeit(Pair { min: None, max: Some(fault) }, &position("1 0 1 6 MAX"));
        assert_eq!(Side::BOTH.map(|side| verdict.margin(side, 8)), [8, -8]);
        let stored = json!({
            "winner": "MIN", "reason": "crash", "kalahs": [0, 6], "missing_dependency": true,
            "detail": "MAX exited with status 127 when its move was due\nIts stderr ended with:\n  oops",
            "faults": {"MIN": null, "MAX": {"cause": {"ended": {"status": 127}}, "stderr": ["oops"], "missing_dependency": true}},
        });
        assert_eq!(serde_json::to_value(&verdict).unwrap(), stored);
        assert_eq!(serde_json::from_value::<Verdict>(stored).unwrap(), verdict);
    }

    #[test]
    fn a_verdict_of_words_alone_keeps_them() {
        let detail = "MIN was not built\n  a.c: error\nMAX cannot start: gone";
        let stored = json!({
            "winner": "draw", "reason": "cannot_start", "detail": detail, "kalahs": [0, 0], "missing_dependency": true,
        });
        let verdict: Verdict = serde_json::from_value(stored.clone()).unwrap();
        let faults = Side::BOTH.map(|side| verdict.fault(side).unwrap().to_string());
        assert_eq!(faults, ["was not built\n  a.c: error", "cannot start: gone"]);
        assert_eq!(verdict.margin(Side::Min, 8), 0);
        assert_eq!(serde_json::to_value(&verdict).unwrap(), stored);
    }
}
