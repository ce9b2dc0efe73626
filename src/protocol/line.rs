//! What the lines of several protocols share.

use std::{fmt, num::IntErrorKind};

use crate::rules::{Position, PositionError};

const SHOWN_CHARACTERS: usize = 80;

/// A line that its protocol does not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, but read {found:?}")]
pub struct LineError {
    /// The line that was expected, in words that can follow "expected".
    pub expected: &'static str,
    found: String,
    #[source]
    cause: Option<PositionError>,
}

impl LineError {
    /// Also for a line that is well formed but comes at the wrong time.
    pub fn new(expected: &'static str, line: &str) -> LineError {
        let mut characters = line.trim_ascii().chars();
        let shown: String = characters.by_ref().take(SHOWN_CHARACTERS).collect();
        let found = shown + if characters.next().is_some() { "..." } else { "" };
        LineError { expected, found, cause: None }
    }

    pub(super) fn because(self, cause: PositionError) -> LineError {
        LineError { cause: Some(cause), ..self }
    }
}

/// Digits, perhaps after a sign. One that overflows is still a number, and so an illegal move, not a bad line.
pub(super) fn integer(word: &str) -> Option<i64> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    match word.parse::<i64>().map_err(|error| *error.kind()) {
        _ if !digits.bytes().all(|byte| byte.is_ascii_digit()) => None,
        Err(IntErrorKind::PosOverflow) => Some(i64::MAX),
        Err(IntErrorKind::NegOverflow) => Some(i64::MIN),
        parsed => parsed.ok(),
    }
}

/// Counts of stones with commas between them.
pub(super) fn parse_counts(text: &str) -> Option<Vec<u32>> {
    text.split(',').map(|count| count.parse().ok()).collect()
}

pub(super) fn join_counts<'a>(counts: impl IntoIterator<Item = &'a u32>) -> String {
    counts.into_iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

/// One of the mover's bowls, counted from 1 towards its kalah, as `manchester`, `kgp` and `bth` number a move.
/// A player may write any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hole(pub i64);

impl Hole {
    /// The hole that is `bowl`, one of the mover's in `position`.
    pub fn of_bowl(position: &Position, bowl: usize) -> Hole {
        Hole(1 + bowl as i64 - position.bowls_of(position.mover()).start as i64)
    }

    /// The number of this bowl in `position`, if the mover has such a hole.
    pub fn bowl(self, position: &Position) -> Option<usize> {
        position.bowls_of(position.mover()).nth(usize::try_from(self.0).ok()?.checked_sub(1)?)
    }
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
