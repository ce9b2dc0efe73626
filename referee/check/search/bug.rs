//! The bugs that authors commonly leave in a search.

use kalah::{Capture, Side};

use crate::game::belief::Mistake;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Bug {
    WindowFlippedOnExtraTurn,
    SignFlippedOnExtraTurn,
    /// The same slip in a search with a function for each side.
    #[strum(to_string = "sign_flipped_on_extra_turn")]
    MinAndMaxAlternate,
    WindowNotFlipped,
    #[strum(to_string = "window_not_flipped")]
    WindowNotSwapped,
    SignNotFlipped,
    OpponentHelps,
    BoundAsValue,
    NoSweep,
    SweepToWrongSide,
    LateEnd,
    EndFlipped,
    EvaluationFlipped,
    /// As this side sees it, or else as the player does.
    EvaluationForOneSide(Option<Side>),
    BestStartsAtZero,
    /// The one that it would try first, below the root.
    SkipsBowl,
    WorstMove,
    FixedBowl,
    OtherDepth(u8),
    OtherCapture(Capture),
    WrongRule(Mistake),
}

use Bug::*;

impl Bug {
    /// All that a search of `depth` under `capture` may have, if it chooses at all.
    pub(super) fn all(depth: u8, capture: Capture) -> impl Iterator<Item = Bug> {
        let plain = [
            WindowFlippedOnExtraTurn,
            SignFlippedOnExtraTurn,
            MinAndMaxAlternate,
            WindowNotFlipped,
            WindowNotSwapped,
            SignNotFlipped,
            OpponentHelps,
            BoundAsValue,
            NoSweep,
            SweepToWrongSide,
            LateEnd,
            EndFlipped,
            EvaluationFlipped,
            BestStartsAtZero,
            SkipsBowl,
            WorstMove,
            OtherCapture(capture.other()),
        ];
        let rules = Mistake::COSTLY.into_iter().filter(|&mistake| mistake != Mistake::EndsEarly);
        plain
            .into_iter()
            .chain([None, Some(Side::Min), Some(Side::Max)].map(EvaluationForOneSide))
            .chain((1..depth).chain(depth + 2..depth + 5).map(OtherDepth))
            .chain(rules.map(WrongRule))
    }

    /// Whether its effect depends on where the search is cut off, and so on how that is written.
    pub(super) fn spoils_pruning(self) -> bool {
        matches!(
            self,
            WindowFlippedOnExtraTurn | WindowNotFlipped | WindowNotSwapped | SignNotFlipped | BoundAsValue
        )
    }

    pub(super) fn depends_on_order(self) -> bool {
        self.spoils_pruning() || matches!(self, BestStartsAtZero | SkipsBowl | FixedBowl)
    }

    /// What the search does, in words that follow "it", and what is right.
    pub(super) fn description(self) -> (String, &'static str) {
        const EXTRA_TURN: &str =
            "The same side moves again, so the value keeps its sign, and alpha and beta stay.";
        const PASS: &str = "When the turn passes, negamax takes -search(child, -beta, -alpha).";
        const SWEEP: &str = "At the end, the stones that are left on each side count for that side.";
        const VIEW: &str = "In negamax, each value is from the view of the side that is to move there.";
        let (habit, advice) = match self {
            WindowFlippedOnExtraTurn => ("flips alpha and beta on an extra turn", EXTRA_TURN),
            SignFlippedOnExtraTurn | MinAndMaxAlternate => (
                "takes an extra turn for the other side's: it flips the sign, or swaps max and min",
                EXTRA_TURN,
            ),
            WindowNotFlipped | WindowNotSwapped => {
                ("does not both swap and negate alpha and beta when the turn passes", PASS)
            }
            SignNotFlipped => ("does not negate the value when the turn passes", PASS),
            OpponentHelps => ("expects its opponent to help it", "The opponent takes the least value."),
            BoundAsValue => (
                "takes a bound for a value",
                "A move that was cut off may be far worse than the value that comes back. Only a greater value, \
                 not an equal one, may replace the best move.",
            ),
            NoSweep => ("leaves out the final sweep", SWEEP),
            SweepToWrongSide => ("gives the stones that are left at the end to the wrong side", SWEEP),
            LateEnd => (
                "looks on past the end of the game",
                "The game ends as soon as either side's bowls are all empty.",
            ),
            EndFlipped => ("values an ended game with the wrong sign", VIEW),
            EvaluationFlipped => ("evaluates with the wrong sign", VIEW),
            EvaluationForOneSide(_) => ("evaluates for one fixed side, whoever is to move", VIEW),
            BestStartsAtZero => {
                ("starts its best value at 0", "All moves may be worth less than 0. Start below every value.")
            }
            SkipsBowl => {
                ("never tries the bowl at one end of a side", "Check the bounds of its loop over moves.")
            }
            WorstMove => {
                ("plays the move with the worst value", "Check the sign and the comparison at the root.")
            }
            FixedBowl => (
                "always plays the first or the last bowl that it can",
                "Does it keep the move that its search finds? Only a greater value may replace that move.",
            ),
            OtherDepth(depth) => {
                return (
                    format!("searches to depth {depth}"),
                    "At depth 1 a search sees its own move alone.",
                );
            }
            OtherCapture(rule) => {
                return (
                    format!("searches under the capture rule {rule}"),
                    "That is not the rule of these games.",
                );
            }
            WrongRule(mistake) => {
                let (habit, rule) = mistake.description();
                return (format!("{habit} in its search"), rule);
            }
        };
        (habit.to_owned(), advice)
    }
}
