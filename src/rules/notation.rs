//! A position as text: `4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN`, or drawn.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use strum::VariantNames;
use thiserror::Error;

use super::{Position, PositionError, Side};

/// A word that is none of those expected.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("expected {expected}, found {found:?}")]
pub struct ParseError {
    expected: String,
    found: String,
}

impl ParseError {
    const SHOWN_CHARACTERS: usize = 40;

    pub(crate) fn new(expected: &str, found: &str) -> ParseError {
        ParseError {
            expected: expected.to_owned(),
            found: found.chars().take(Self::SHOWN_CHARACTERS).collect(),
        }
    }

    /// For a word that names no variant of `T`.
    pub(crate) fn unknown<T: VariantNames>(found: &str) -> ParseError {
        let (last, others) = T::VARIANTS.split_last().expect("an enumeration has variants");
        ParseError::new(&format!("{} or {last}", others.join(", ")), found)
    }

    pub(crate) fn no_count(found: &str) -> ParseError {
        ParseError::new("a count of stones", found)
    }

    pub(crate) fn no_mover(found: &str) -> ParseError {
        ParseError::new("MIN or MAX after the counts", found)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for count in self.counts() {
            write!(f, "{count} ")?;
        }
        write!(f, "{}", self.mover())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

/// Reads what `Display` writes: counts in digits and then `MIN` or `MAX`, with blank space between them.
/// `kalah::input::position` reads the other ways in which people write a position.
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Position, PositionError> {
        let mut words = text.split_ascii_whitespace();
        let last = words.next_back().unwrap_or_default();
        let mover = last.parse().map_err(|_| ParseError::no_mover(last))?;
        let count = |word: &str| {
            word.parse().ok().filter(|_| !word.starts_with('+')).ok_or_else(|| ParseError::no_count(word))
        };
        Position::new(&words.map(count).collect::<Result<Vec<_>, _>>()?, mover)
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl Position {
    /// The board drawn in five lines of ASCII, with the bowls' numbers above and below.
    pub fn diagram(&self) -> String {
        let counts = self.counts();
        let row = |side: Side, cell: &dyn Fn(usize) -> String| {
            let mut cells: Vec<String> = self.bowls_of(side).map(cell).collect();
            if side == Side::Max {
                cells.reverse();
            }
            cells.concat()
        };
        let number = |bowl| format!(" {bowl:>3} ");
        let stones = |bowl| format!("({:>3})", counts[bowl]);
        let gap = " ".repeat(5 * self.bowls());
        [
            format!("MAX  {}", row(Side::Max, &number).trim_end()),
            format!("     {}", row(Side::Max, &stones)),
            format!("[{:>3}]{gap}[{:>3}]", self.kalah(Side::Max), self.kalah(Side::Min)),
            format!("     {}", row(Side::Min, &stones)),
            format!("     {}  MIN", row(Side::Min, &number)),
        ]
        .join("\n")
    }
}
