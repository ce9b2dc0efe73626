//! How a game's CPU is shared between the moves that cannot be proven.

use std::time::Duration;

use strum::{Display, EnumString, VariantArray, VariantNames};

use super::depth_limited::Estimate;
use crate::{board::WideBoard, eval::STONE, rules::ParseError, system::clock::Deadline};

/// How the CPU budget is shared between moves.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase", parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Pace>)]
#[non_exhaustive]
pub enum Pace {
    /// Equal shares.
    Simple,
    /// More for early moves.
    Defensive,
    /// More for late moves.
    Aggressive,
    /// More while the choice is unsettled.
    #[default]
    Adaptive,
}

impl Pace {
    /// Every variant, in order.
    pub const ALL: &[Pace] = <Pace as VariantArray>::VARIANTS;

    /// The fraction of the time left that a move on this board gets.
    pub(crate) fn fraction(self, board: WideBoard) -> f64 {
        // A side moves about once for every two stones banked, and the last half of them come free.
        let moves_left = 2.0 + f64::from(board.stones()) / 4.0;
        let factor = match self {
            Pace::Simple | Pace::Adaptive => 1.0,
            Pace::Defensive => 2.0,
            Pace::Aggressive => 0.5,
        };
        (factor / moves_left).min(0.4)
    }
}

/// The time for one move.
pub(crate) struct TimeManager {
    pace: Pace,
    /// This move's share; none without a budget.
    share: Option<Duration>,
    /// When to break off a search.
    pub deadline: Deadline,
    at_start: Option<Duration>,
    last: Option<Estimate>,
    /// Rises when the best move changes or its value falls, and fades with each depth.
    instability: f64,
}

impl TimeManager {
    pub(crate) fn new(pace: Pace, board: WideBoard, game: &Deadline) -> TimeManager {
        let fraction = pace.fraction(board);
        let deadline = game.share((4.0 * fraction).min(0.6));
        let share = game.left().map(|left| left.mul_f64(fraction));
        TimeManager { pace, share, at_start: deadline.left(), deadline, last: None, instability: 0.0 }
    }

    /// Whether to search one move deeper, which takes about as long as all the depths before.
    pub(crate) fn go_on(&mut self, estimate: Estimate) -> bool {
        if let Some(last) = self.last.replace(estimate) {
            let upset = f64::from(
                u8::from(last.best != estimate.best) + u8::from(last.value - estimate.value > STONE / 2),
            );
            self.instability = 0.7 * self.instability + upset;
        }
        let factor = if self.pace == Pace::Adaptive { (0.6 + 1.5 * self.instability).min(3.0) } else { 1.0 };
        let used =
            self.at_start.zip(self.deadline.left()).map(|(at_start, left)| at_start.saturating_sub(left));
        used.zip(self.share).is_none_or(|(used, share)| used < share.mul_f64(0.7 * factor))
    }
}
