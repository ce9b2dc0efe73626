//! `board`: the player reads a position whenever it is to move, and answers with a bowl's number.

use std::{fmt, str::FromStr};

pub use super::course::Move;
use super::line::LineError;
use crate::rules::Position;

/// The referee's line: a position in which the player is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request(pub Position);

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Request {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Request, LineError> {
        match line.parse::<Position>() {
            Ok(position) if position.is_over() => Err(LineError::new("a position that is not over", line)),
            Ok(position) => Ok(Request(position)),
            Err(cause) => Err(LineError::new("a position", line).because(cause)),
        }
    }
}
