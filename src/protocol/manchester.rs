//! `manchester`: the protocol of the University of Manchester's COMP34120, as its `protocol.txt` gives it.
//!
//! South is MIN and North is MAX. A swap leaves the board as it is: the two players exchange sides.

use std::{fmt, str::FromStr};

use super::line::{Hole, LineError, integer, join_counts, parse_counts};
use crate::rules::{Position, Side};

/// What a player does on its turn. As a line, it is `MOVE;3` or `SWAP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Sows a hole.
    Move(Hole),
    /// Takes the opener's side, under the pie rule.
    Swap,
}

/// Who moves next, as the reader of a message sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The reader.
    You,
    /// The other player.
    Opponent,
    /// Nobody: the move ended the game.
    End,
}

/// A line of the referee's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// The game starts, and the reader has this side.
    Start(Side),
    /// Goes to both players after a move, and after a swap only to the opener.
    Change {
        /// What was just done.
        action: Action,
        /// The stones afterwards, in the order of [`Position::counts`]. The line has North's first.
        counts: Vec<u32>,
        /// Who moves next.
        turn: Turn,
    },
    /// The last line. It may come at any time.
    End,
}

impl Action {
    /// What a player's line must be.
    pub const EXPECTED: &str = "MOVE;<hole> or SWAP";
}

impl Message {
    /// What a referee's line must be.
    pub const EXPECTED: &str =
        "START;<South or North>, CHANGE;<hole or SWAP>;<counts>;<YOU, OPP or END> or END";

    /// The message for the player who has the side `reader` once `action` has led to `after`.
    pub fn change(action: Action, after: &Position, reader: Side) -> Message {
        let turn = match after.mover() {
            _ if after.is_over() => Turn::End,
            mover if mover == reader => Turn::You,
            _ => Turn::Opponent,
        };
        Message::Change { action, counts: after.counts(), turn }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Action::Move(hole) => write!(f, "MOVE;{hole}"),
            Action::Swap => f.write_str("SWAP"),
        }
    }
}

impl FromStr for Action {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Action, LineError> {
        let action = match line.trim_ascii() {
            "SWAP" => Some(Action::Swap),
            other => other.strip_prefix("MOVE;").and_then(integer).map(Hole).map(Action::Move),
        };
        action.ok_or_else(|| LineError::new(Action::EXPECTED, line))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Message::Start(Side::Min) => f.write_str("START;South"),
            Message::Start(Side::Max) => f.write_str("START;North"),
            Message::Change { action, counts, turn } => {
                let action = match action {
                    Action::Move(hole) => hole.to_string(),
                    Action::Swap => "SWAP".to_owned(),
                };
                let (south, north) = counts.split_at(counts.len() / 2);
                let turn = match turn {
                    Turn::You => "YOU",
                    Turn::Opponent => "OPP",
                    Turn::End => "END",
                };
                write!(f, "CHANGE;{action};{};{turn}", join_counts(north.iter().chain(south)))
            }
            Message::End => f.write_str("END"),
        }
    }
}

impl FromStr for Message {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Message, LineError> {
        let error = || LineError::new(Message::EXPECTED, line);
        match line.trim_ascii().split(';').collect::<Vec<_>>()[..] {
            ["START", "South"] => Ok(Message::Start(Side::Min)),
            ["START", "North"] => Ok(Message::Start(Side::Max)),
            ["END"] => Ok(Message::End),
            ["CHANGE", action, counts, turn] => {
                let action = match action {
                    "SWAP" => Action::Swap,
                    hole => Action::Move(Hole(integer(hole).ok_or_else(error)?)),
                };
                let turn = match turn {
                    "YOU" => Turn::You,
                    "OPP" => Turn::Opponent,
                    "END" => Turn::End,
                    _ => return Err(error()),
                };
                let mut counts = parse_counts(counts).ok_or_else(error)?;
                Position::new(&counts, Side::Min).map_err(|cause| error().because(cause))?;
                let north = counts.len() / 2;
                counts.rotate_left(north);
                Ok(Message::Change { action, counts, turn })
            }
            _ => Err(error()),
        }
    }
}
