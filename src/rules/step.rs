//! A move's deltas in the protocol's numbering, for a trace or an animation.

use std::fmt;

use serde::Serialize;

use super::{Board, Capture, Delta, IllegalMove, Observer, Position, Side};

/// One atomic delta of a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Change {
    /// The stones of `bowl` are taken in hand.
    Lift {
        /// The place that is emptied.
        bowl: usize,
        /// How many it held.
        stones: u32,
    },
    /// One stone is dropped into each of `places`, in order.
    Sow {
        /// A place comes up once for each lap that passes it.
        places: Vec<usize>,
    },
    /// The `stones` of `bowl` and `opposite` together go to the mover's kalah.
    Capture {
        /// The place where the last stone fell.
        bowl: usize,
        /// The place that faces it.
        opposite: usize,
        /// The last stone and those opposite.
        stones: u32,
    },
    /// The game ends: each side banks what is left in its bowls.
    Sweep {
        /// The stones that MIN banks.
        min: u32,
        /// The stones that MAX banks.
        max: u32,
    },
    /// The turn changes hands.
    Pass {
        /// The next mover.
        to: Side,
    },
}

/// A delta and the state that it leaves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What happens.
    pub change: Change,
    /// The stones in every place; those in hand are in none.
    pub counts: Vec<u32>,
    /// The running value: MIN's kalah less MAX's.
    pub margin: i32,
}

impl Position {
    /// The deltas by which the mover sows `bowl`.
    ///
    /// # Errors
    /// If `bowl` is not among [`Position::legal_moves`].
    pub fn steps(&self, bowl: usize, capture: Capture) -> Result<Vec<Step>, IllegalMove> {
        let own_bowl = self.own_bowl(bowl)?;
        let mut narrator = Narrator { position: *self, bowl, steps: Vec::new() };
        self.rules(capture).play(self.board(), own_bowl, &mut narrator);
        Ok(narrator.steps)
    }
}

struct Narrator {
    position: Position,
    bowl: usize,
    steps: Vec<Step>,
}

impl Observer for Narrator {
    fn observe(&mut self, delta: Delta, before: Board, after: Board) {
        let mover = self.position.mover();
        let theirs = self.position.bowls_of(mover.other());
        let change = match delta {
            Delta::Lift { stones, .. } => Change::Lift { bowl: self.bowl, stones },
            Delta::Sow { banked, .. } => {
                let round = 2 * self.position.bowls() + 2;
                let path = (self.bowl + 1..).map(|place| place % round).filter(|&place| place != theirs.end);
                Change::Sow {
                    places: path.take((after.stones() - before.stones() + banked) as usize).collect(),
                }
            }
            Delta::Capture { bowl, opposite, taken } => Change::Capture {
                bowl: self.position.place_of(bowl),
                opposite: theirs.start + opposite.index(),
                stones: 1 + taken,
            },
            Delta::Sweep { .. } => {
                let from_min = if mover == Side::Min { before } else { before.flipped() };
                Change::Sweep { min: from_min.mine.total(), max: from_min.theirs.total() }
            }
            Delta::Pass => Change::Pass { to: mover.other() },
        };
        self.position.observe(delta, before, after);
        self.steps.push(Step {
            change,
            counts: self.position.counts(),
            margin: self.position.margin(Side::Min),
        });
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self {
            Change::Lift { bowl, stones } => format!("lift {stones} from {bowl}"),
            Change::Sow { places } => {
                format!("sow {}", places.iter().map(usize::to_string).collect::<Vec<_>>().join(" "))
            }
            Change::Capture { bowl, opposite, stones } => {
                format!("capture {stones} from {bowl} and {opposite}")
            }
            Change::Sweep { min, max } => format!("sweep {min} to MIN and {max} to MAX"),
            Change::Pass { to } => format!("pass to {to}"),
        })
    }
}
