//! Plays a move, one stone at a time.

use std::{fmt, mem};

use serde::Serialize;
use thiserror::Error;

use super::{Capture, Position, Side};

impl Position {
    /// The mover's non-empty bowls, in rising order.
    pub fn legal_moves(&self) -> Vec<usize> {
        self.bowls_of(self.mover).filter(|&bowl| self.counts[bowl] > 0).collect()
    }

    /// The position after the mover sows `bowl`.
    ///
    /// # Errors
    /// If `bowl` is not among [`Position::legal_moves`].
    pub fn play(&self, bowl: usize, capture: Capture) -> Result<Position, IllegalMove> {
        self.sow(bowl, capture, |_, _| ())
    }

    /// The position after the first move of a game under the pie rule, which never earns an extra turn.
    ///
    /// The other player may then swap in place of moving. A swap leaves the position as it is: the two
    /// players exchange sides, so the one who opened moves next.
    ///
    /// ```
    /// use kalah::{Capture, Position};
    ///
    /// let after = Position::start(6, 4)?.play_pie_opening(2, Capture::Empty)?;
    /// assert_eq!(after.to_string(), "4 4 0 5 5 5 1 4 4 4 4 4 4 0 MAX");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `bowl` is not among [`Position::legal_moves`].
    pub fn play_pie_opening(&self, bowl: usize, capture: Capture) -> Result<Position, IllegalMove> {
        let mut next = self.play(bowl, capture)?;
        next.mover = self.mover.other();
        Ok(next)
    }

    /// The deltas by which the mover sows `bowl`, for a trace or an animation.
    ///
    /// # Errors
    /// If `bowl` is not among [`Position::legal_moves`].
    pub fn steps(&self, bowl: usize, capture: Capture) -> Result<Vec<Step>, IllegalMove> {
        let mut steps = Vec::new();
        self.sow(bowl, capture, |after, change| {
            steps.push(Step { change: change(), counts: after.counts(), margin: after.margin(Side::Min) });
        })?;
        Ok(steps)
    }

    /// The moves by which the side that waits in `goal` gets there from here, each with the position before it. There
    /// are none if this is `goal` itself. None if no turn of that side leads there.
    pub fn turn_to(&self, goal: &Position, capture: Capture) -> Option<Vec<(Position, usize)>> {
        // A real turn takes a few dozen.
        let mut tries = 10_000;
        self.search_turn(goal, capture, &mut tries)
    }

    fn search_turn(
        self,
        goal: &Position,
        capture: Capture,
        tries: &mut u32,
    ) -> Option<Vec<(Position, usize)>> {
        if self.mover == goal.mover {
            return (self == *goal).then(Vec::new);
        }
        *tries = tries.checked_sub(1)?;
        if Side::BOTH.into_iter().any(|side| self.kalah(side) > goal.kalah(side)) {
            return None;
        }
        self.legal_moves().into_iter().find_map(|bowl| {
            let rest = self.play(bowl, capture).ok()?.search_turn(goal, capture, tries)?;
            Some([vec![(self, bowl)], rest].concat())
        })
    }

    /// `watch` sees the board after each delta. The delta is described only if it asks.
    fn sow(
        &self,
        bowl: usize,
        capture: Capture,
        mut watch: impl FnMut(&Position, &dyn Fn() -> Change),
    ) -> Result<Position, IllegalMove> {
        self.check_move(bowl)?;
        let (mut next, own, other) = (*self, self.bowls_of(self.mover), self.bowls_of(self.mover.other()));
        let hand = mem::take(&mut next.counts[bowl]);
        watch(&next, &|| Change::Lift { bowl, stones: hand.into() });

        let round = (bowl + 1..self.places()).chain(0..=bowl).filter(|&place| place != other.end);
        let (path, mut last) = (round.cycle().take(hand.into()), bowl);
        for place in path.clone() {
            next.counts[place] += 1;
            last = place;
        }
        watch(&next, &|| Change::Sow { places: path.clone().collect() });

        if own.contains(&last) && next.counts[last] == 1 {
            let opposite = 2 * self.bowls() - last;
            if capture == Capture::Empty || next.counts[opposite] > 0 {
                let stones = mem::take(&mut next.counts[last]) + mem::take(&mut next.counts[opposite]);
                next.counts[own.end] += stones;
                watch(&next, &|| Change::Capture { bowl: last, opposite, stones: stones.into() });
            }
        }
        if next.is_over() {
            let [min, max] = next.sweep();
            watch(&next, &|| Change::Sweep { min, max });
        }
        if last != own.end {
            next.mover = self.mover.other();
            watch(&next, &|| Change::Pass { to: next.mover });
        }
        Ok(next)
    }

    fn check_move(&self, bowl: usize) -> Result<(), IllegalMove> {
        let owner = self.mover.other();
        if self.is_over() {
            Err(IllegalMove::GameOver)
        } else if bowl >= self.places() {
            Err(IllegalMove::NoSuchBowl(bowl))
        } else if self.bowls_of(owner).contains(&bowl) {
            Err(IllegalMove::OtherSide { bowl, owner })
        } else if !self.bowls_of(self.mover).contains(&bowl) {
            Err(IllegalMove::Kalah(bowl))
        } else if self.counts[bowl] == 0 {
            Err(IllegalMove::Empty(bowl))
        } else {
            Ok(())
        }
    }
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// No move is left.
    #[error("the game is over")]
    GameOver,
    /// The number is past the last place.
    #[error("there is no bowl {0}")]
    NoSuchBowl(usize),
    /// The number is that of a kalah.
    #[error("{0} is a kalah")]
    Kalah(usize),
    /// The bowl is not the mover's.
    #[error("bowl {bowl} is {owner}'s")]
    OtherSide {
        /// The number that was given.
        bowl: usize,
        /// The waiting side.
        owner: Side,
    },
    /// The bowl has no stones.
    #[error("bowl {0} is empty")]
    Empty(usize),
}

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
