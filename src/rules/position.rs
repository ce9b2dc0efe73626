//! A position, and what can be read from it.

use std::ops::Range;

use thiserror::Error;

use super::{ParseError, Side};

/// The most bowls a side of a [`Position`].
pub const MAX_BOWLS: usize = 16;
/// The most stones of a [`Position`], kalahs included.
pub const MAX_STONES: u32 = 1000;

const MAX_PLACES: usize = 2 * MAX_BOWLS + 2;

/// The stones in every bowl and kalah, and the side to move.
///
/// With `m` bowls a side, MIN has places `0..m` and kalah `m`; MAX has the next `m` and kalah `2m + 1`.
/// A finished position has all its stones in the kalahs.
///
/// ```
/// use kalah::{Capture, Position};
///
/// let after = Position::start(6, 4)?.play(2, Capture::Empty)?;
/// assert_eq!(after.to_string(), "4 4 0 5 5 5 1 4 4 4 4 4 4 0 MIN");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// By place, and zero past the last.
    pub(super) counts: [u16; MAX_PLACES],
    pub(super) mover: Side,
    bowls: u8,
}

/// Why some counts or a text are no position.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionError {
    /// This many bowls a side are too few or too many.
    #[error("a board has 1 to {MAX_BOWLS} bowls a side, not {0}")]
    Bowls(usize),
    /// This many stones are too many.
    #[error("a board holds at most {MAX_STONES} stones, not {0}")]
    TooManyStones(u64),
    /// A start with empty bowls.
    #[error("a game starts with at least one stone in each bowl")]
    NoStones,
    /// No board has this many places.
    #[error(
        "a position has an even number of counts, at least 4 (each side's bowls, then its kalah), not {0}"
    )]
    Counts(usize),
    /// A word is neither a count nor a side.
    #[error(transparent)]
    Word(#[from] ParseError),
}

impl Position {
    /// The start of a game with `stones` in each of `bowls` bowls a side.
    ///
    /// # Errors
    /// If the board is past [`MAX_BOWLS`] or [`MAX_STONES`], or has no stones.
    pub fn start(bowls: usize, stones: u32) -> Result<Position, PositionError> {
        if !(1..=MAX_BOWLS).contains(&bowls) {
            return Err(PositionError::Bowls(bowls));
        }
        if stones == 0 {
            return Err(PositionError::NoStones);
        }
        let side = [vec![stones; bowls], vec![0]].concat();
        Position::new(&side.repeat(2), Side::Min)
    }

    /// The position with these counts, in the order of the places. If a side is empty, the rest is swept.
    ///
    /// # Errors
    /// If the counts are no board, or one past [`MAX_BOWLS`] or [`MAX_STONES`].
    pub fn new(counts: &[u32], mover: Side) -> Result<Position, PositionError> {
        if !counts.len().is_multiple_of(2) || counts.len() < 4 {
            return Err(PositionError::Counts(counts.len()));
        }
        let (bowls, stones) = (counts.len() / 2 - 1, counts.iter().copied().map(u64::from).sum());
        if bowls > MAX_BOWLS {
            return Err(PositionError::Bowls(bowls));
        }
        if stones > u64::from(MAX_STONES) {
            return Err(PositionError::TooManyStones(stones));
        }
        let counts = std::array::from_fn(|place| counts.get(place).map_or(0, |&count| count as u16));
        let mut position = Position { counts, mover, bowls: bowls as u8 };
        if position.is_over() {
            position.sweep();
        }
        Ok(position)
    }

    /// The number of bowls a side.
    pub fn bowls(&self) -> usize {
        usize::from(self.bowls)
    }

    /// The side to move; of no meaning once the game is over.
    pub fn mover(&self) -> Side {
        self.mover
    }

    /// Whether either side has no stone left in its bowls.
    pub fn is_over(&self) -> bool {
        Side::BOTH.into_iter().any(|side| self.side(side).iter().all(|&count| count == 0))
    }

    /// The stones in every place, in order, kalahs included.
    pub fn counts(&self) -> Vec<u32> {
        self.counts[..self.places()].iter().copied().map(u32::from).collect()
    }

    /// The stones in a side's kalah.
    pub fn kalah(&self, side: Side) -> u32 {
        u32::from(self.counts[self.bowls_of(side).end])
    }

    /// A side's kalah less the other's.
    pub fn margin(&self, side: Side) -> i32 {
        self.kalah(side) as i32 - self.kalah(side.other()) as i32
    }

    /// All the stones, kalahs included.
    pub fn stones(&self) -> u32 {
        self.counts.iter().copied().map(u32::from).sum()
    }

    /// The numbers of a side's bowls; its kalah is the range's end.
    pub fn bowls_of(&self, side: Side) -> Range<usize> {
        let first = side.index() * (self.bowls() + 1);
        first..first + self.bowls()
    }

    /// The mover's margin so far.
    pub(crate) fn lead(&self) -> i32 {
        self.margin(self.mover)
    }

    /// The stones in a side's bowls.
    pub(crate) fn side(&self, side: Side) -> &[u16] {
        &self.counts[self.bowls_of(side)]
    }

    pub(super) fn places(&self) -> usize {
        2 * self.bowls() + 2
    }

    /// Moves what is left on each side to its kalah. Returns MIN's stones and MAX's.
    pub(super) fn sweep(&mut self) -> [u32; 2] {
        Side::BOTH.map(|side| {
            let bowls = self.bowls_of(side);
            let left: u16 = self.counts[bowls.clone()].iter_mut().map(std::mem::take).sum();
            self.counts[bowls.end] += left;
            u32::from(left)
        })
    }
}
