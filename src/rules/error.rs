use std::fmt::Display;

use thiserror::Error;

use super::{MAX_BOWLS, MAX_STONES, Side};

/// A word that is none of those expected.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("expected {expected}, found {found:?}")]
pub struct ParseError {
    expected: &'static str,
    found: String,
}

impl ParseError {
    const SHOWN_CHARACTERS: usize = 40;

    pub(crate) fn new(expected: &'static str, found: &str) -> ParseError {
        ParseError { expected, found: found.chars().take(Self::SHOWN_CHARACTERS).collect() }
    }

    /// The choice that prints as `text`, in any letter case.
    pub(crate) fn choose<T: Copy + Display>(
        text: &str,
        choices: &[T],
        expected: &'static str,
    ) -> Result<T, ParseError> {
        let named = |choice: &T| choice.to_string().eq_ignore_ascii_case(text.trim());
        choices.iter().copied().find(named).ok_or_else(|| ParseError::new(expected, text))
    }
}

/// Why some counts or a text are no position.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionError {
    #[error("a board has 1 to {MAX_BOWLS} bowls a side, not {0}")]
    Bowls(usize),
    #[error("a board holds at most {MAX_STONES} stones, not {0}")]
    TooManyStones(u64),
    #[error("a game starts with at least one stone in each bowl")]
    NoStones,
    #[error(
        "a position has an even number of counts from 4 to 18 (each side's bowls, then its kalah), not {0}"
    )]
    Counts(usize),
    #[error(transparent)]
    Word(#[from] ParseError),
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("the game is over")]
    GameOver,
    #[error("there is no bowl {0}")]
    NoSuchBowl(usize),
    #[error("{0} is a kalah")]
    Kalah(usize),
    #[error("bowl {bowl} is {owner}'s")]
    OtherSide { bowl: usize, owner: Side },
    #[error("bowl {0} is empty")]
    Empty(usize),
}
