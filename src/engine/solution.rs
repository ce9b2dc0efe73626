//! What is asked of a solver, and what it answers.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use crate::search::{
    depth_limited::Estimate,
    proof::{Bounds, Progress},
};

/// What is asked of [`Solver::solve`](crate::Solver::solve). Start from `Query::default()` and set fields.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Query {
    /// Whether to value every legal move, not only the best.
    pub all_moves: bool,
    /// Whether to follow the best moves on, as far as they are proven.
    pub line: bool,
    /// Whether to prove only who wins, which is far cheaper than the margin.
    pub outcome: bool,
    /// Whether the position is a start under the pie rule. Each move is then an opening, and is worth what the side that
    /// the opponent leaves is worth.
    pub pie: bool,
    /// The CPU that this one call may use; what is not proven by then is estimated.
    pub budget: Option<Duration>,
    /// Set from another thread to end the call at once with what it has.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called now and then during a proof.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// The mover's final margin under perfect play, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worth {
    /// The margin if proven, and otherwise an estimate between the bounds.
    pub value: i32,
    /// The margin is proven to be at least this.
    pub lower: i32,
    /// The margin is proven to be at most this.
    pub upper: i32,
}

/// How a game ends for the mover, written `win`, `draw` or `loss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// By a margin above zero.
    Win,
    /// By a margin of zero.
    Draw,
    /// By a margin below zero.
    Loss,
}

impl Worth {
    /// The outcome, if the bounds prove it.
    pub fn outcome(&self) -> Option<Outcome> {
        match (self.lower, self.upper) {
            (1.., _) => Some(Outcome::Win),
            (_, ..0) => Some(Outcome::Loss),
            (0, 0) => Some(Outcome::Draw),
            _ => None,
        }
    }

    /// Whether the value is proven.
    pub fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    pub(super) fn proven(lead: i32, bounds: Bounds) -> Worth {
        Worth { value: lead + bounds.lower, lower: lead + bounds.lower, upper: lead + bounds.upper }
    }

    pub(super) fn estimated(lead: i32, bounds: Bounds, estimate: Estimate) -> Worth {
        let bounds = if estimate.complete { Bounds::exactly(estimate.stones()) } else { bounds };
        Worth {
            value: lead + estimate.stones().clamp(bounds.lower, bounds.upper),
            ..Worth::proven(lead, bounds)
        }
    }
}

/// The answer to a [`Query`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The worth of the position.
    pub worth: Worth,
    /// A best move; none once the game is over.
    pub best: Option<usize>,
    /// Each legal move's worth to the mover, if the query asked for them.
    pub moves: Vec<(usize, Worth)>,
    /// The best move and those that follow it, if the query asked for them.
    pub line: Vec<usize>,
    /// The nodes of all searches for this answer.
    pub nodes: u64,
    /// The CPU that they took.
    pub cpu: Duration,
}

impl Solution {
    /// The moves were searched after the position, so where it is unproven they know better.
    pub(super) fn agree_with_moves(&mut self) {
        let best = self
            .moves
            .iter()
            .max_by_key(|&&(bowl, worth)| (worth.lower.signum(), worth.value, Some(bowl) == self.best))
            .copied();
        if let Some((bowl, best)) = best.filter(|_| !self.worth.is_exact()) {
            let most =
                |end: fn(&Worth) -> i32| self.moves.iter().map(|(_, worth)| end(worth)).max().unwrap_or(0);
            let (lower, upper) = (
                most(|worth| worth.lower).max(self.worth.lower),
                most(|worth| worth.upper).min(self.worth.upper),
            );
            (self.worth, self.best) =
                (Worth { value: best.value.clamp(lower, upper), lower, upper }, Some(bowl));
        }
        for (bowl, worth) in &mut self.moves {
            if self.worth.is_exact() && self.best == Some(*bowl) && self.worth.value <= worth.upper {
                *worth = self.worth;
            }
            worth.upper = worth.upper.min(self.worth.upper);
            worth.value = worth.value.min(worth.upper);
        }
    }
}
