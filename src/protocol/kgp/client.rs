//! What a client says.

use std::fmt;

use super::{Command, quoted, unquoted};
use crate::protocol::line::{Hole, integer};

/// A command of the client's, which is the player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Client {
    /// `mode freeplay`: asks for states. It is the only mode in which games are played.
    Freeplay,
    /// The best move so far for the state that the line refers to.
    Move(Hole),
    /// The last move sent for that state is final.
    Yield,
    /// Answers a `ping`.
    Pong,
    /// An option and its value, as they were written. The reader may pass over it.
    Set(String),
    /// Confirms a line.
    Ok,
    /// Rejects a line.
    Error(String),
    /// The last line.
    Goodbye,
}

impl Client {
    /// Sets an option, such as `info:name`, to a string.
    pub fn set(option: &str, value: &str) -> Client {
        Client::Set(format!("{option} {}", quoted(value)))
    }
}

impl Command for Client {
    const EXPECTED: &str = "mode freeplay, @<id> move <hole>, @<id> yield, pong, set, ok, error or goodbye";

    fn parse(name: &str, arguments: &str) -> Option<Client> {
        Some(match name {
            "mode" if unquoted(arguments) == "freeplay" => Client::Freeplay,
            "move" => Client::Move(Hole(integer(arguments)?)),
            "yield" => Client::Yield,
            "pong" => Client::Pong,
            "set" => Client::Set(arguments.to_owned()),
            "ok" => Client::Ok,
            "error" => Client::Error(unquoted(arguments)),
            "goodbye" => Client::Goodbye,
            _ => return None,
        })
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Client::Freeplay => f.write_str("mode freeplay"),
            Client::Move(hole) => write!(f, "move {hole}"),
            Client::Yield => f.write_str("yield"),
            Client::Pong => f.write_str("pong"),
            Client::Set(arguments) => write!(f, "set {arguments}"),
            Client::Ok => f.write_str("ok"),
            Client::Error(reason) => write!(f, "error {}", quoted(reason)),
            Client::Goodbye => f.write_str("goodbye"),
        }
    }
}
