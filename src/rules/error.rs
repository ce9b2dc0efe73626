use thiserror::Error;

use super::{MAX_BOWLS, MAX_STONES, ParseError, Side};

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
        "a position has an even number of counts from 4 to 18 (each side's bowls, then its kalah), not {0}"
    )]
    Counts(usize),
    /// A word is neither a count nor a side.
    #[error(transparent)]
    Word(#[from] ParseError),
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
