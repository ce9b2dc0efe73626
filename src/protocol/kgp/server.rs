//! What a server says.

use std::fmt;

use super::{Command, board::Board, quoted, unquoted};

/// A command of the server's, which is the referee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Server {
    /// The first line: the major, minor and patch version.
    Version([u32; 3]),
    /// Asks for a move.
    State(Board),
    /// No more moves are wanted for the state that the line refers to.
    Stop,
    /// Wants a `pong`.
    Ping,
    /// An option and its value, as they were written. The reader may pass over it.
    Set(String),
    /// Confirms a line.
    Ok,
    /// Rejects a line.
    Error(String),
    /// The last line.
    Goodbye,
}

impl Server {
    /// The version that the referee announces. Versions with the same major number are compatible.
    pub const VERSION: [u32; 3] = [1, 0, 1];
}

impl Command for Server {
    const EXPECTED: &str = "kgp <version>, state <board>, stop, ping, set, ok, error or goodbye";

    fn parse(name: &str, arguments: &str) -> Option<Server> {
        Some(match name {
            "kgp" => {
                let numbers: Option<Vec<u32>> =
                    arguments.split_ascii_whitespace().map(|number| number.parse().ok()).collect();
                Server::Version(numbers?.try_into().ok()?)
            }
            "state" => Server::State(Board::parse(arguments)?),
            "stop" => Server::Stop,
            "ping" => Server::Ping,
            "set" => Server::Set(arguments.to_owned()),
            "ok" => Server::Ok,
            "error" => Server::Error(unquoted(arguments)),
            "goodbye" => Server::Goodbye,
            _ => return None,
        })
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Server::Version([major, minor, patch]) => write!(f, "kgp {major} {minor} {patch}"),
            Server::State(board) => write!(f, "state {board}"),
            Server::Stop => f.write_str("stop"),
            Server::Ping => f.write_str("ping"),
            Server::Set(arguments) => write!(f, "set {arguments}"),
            Server::Ok => f.write_str("ok"),
            Server::Error(reason) => write!(f, "error {}", quoted(reason)),
            Server::Goodbye => f.write_str("goodbye"),
        }
    }
}
