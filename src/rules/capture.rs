use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::ParseError;

/// When a last stone that lands in an empty bowl of the mover's is captured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Capture {
    /// Always, even when the opposite bowl is empty.
    #[default]
    Empty,
    /// Only when the opposite bowl holds stones.
    Opposite,
}

impl Capture {
    /// `Empty`, then `Opposite`.
    pub const BOTH: [Capture; 2] = [Capture::Empty, Capture::Opposite];

    /// The rule that this is not.
    #[must_use]
    pub fn other(self) -> Capture {
        match self {
            Capture::Empty => Capture::Opposite,
            Capture::Opposite => Capture::Empty,
        }
    }
}

impl fmt::Display for Capture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Capture::Empty => "empty",
            Capture::Opposite => "opposite",
        })
    }
}

impl FromStr for Capture {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Capture, ParseError> {
        ParseError::choose(text, &Capture::BOTH, "empty or opposite")
    }
}
