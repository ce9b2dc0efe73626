//! A position as text: `4 4 4 4 4 4 0 4 4 4 4 4 4 0 MIN`, or drawn.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{ParseError, Position, PositionError, Side, cells};

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for count in self.counts() {
            write!(f, "{count} ")?;
        }
        write!(f, "{}", self.mover())
    }
}

/// Counts may be set apart by spaces, tabs, commas or semicolons, and stand in quotes or brackets. A row with
/// blank cells is refused.
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Position, PositionError> {
        let (counts, last) = cells::split(text)?;
        let mover = last.parse().map_err(|_| ParseError::new("MIN or MAX after the counts", last))?;
        Position::new(&counts.into_iter().map(cells::count).collect::<Result<Vec<_>, _>>()?, mover)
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
