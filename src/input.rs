//! Reads what people type.

use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::{ParseError, Position, PositionError};

/// A position, however it is written, that the engine takes.
pub fn position(text: &str) -> Result<Position, PositionError> {
    text.parse()
}

/// The start of a game that the engine takes.
pub fn start(bowls: usize, stones: u32) -> Result<Position, PositionError> {
    Position::start(bowls, stones)
}

/// A name in any letter case.
pub fn name<T: FromStr<Err = ParseError>>(text: &str) -> Result<T, ParseError> {
    text.parse()
}

/// [`position`], for `#[serde(deserialize_with)]`.
pub fn deserialize_position<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
    Position::deserialize(deserializer)
}
