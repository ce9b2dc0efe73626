//! `bth`: the protocol of Blekinge's course DV2557. The player is a client that polls, and each of its lines gets one back.
//!
//! ```text
//! client: HELLO       server: HELLO 1                           player 1 is MIN
//! client: WINNER      server: -1                                or 0 for a draw, or the player
//! client: PLAYER      server: 1                                 who is to move
//! client: BOARD       server: 0;6;6;6;6;6;6;0;6;6;6;6;6;6;1     MAX's kalah comes first, and the mover last
//! client: MOVE 3 1    server: 0;6;6;0;7;7;7;1;7;7;6;6;6;6;2     or ERROR and a word
//! ```

use std::{cmp::Ordering, fmt, str::FromStr};

use super::line::{Hole, LineError, integer};
use crate::rules::{Position, Side};

/// The port that the course's clients and its server have built in.
pub const PORT: u16 = 10101;
/// The error that a server gives until both players have connected.
pub const NOT_FULL: &str = "GAME_NOT_FULL";

/// The number of the player on a side.
pub fn number(side: Side) -> i64 {
    1 + side.index() as i64
}

fn side(player: i64) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| number(side) == player)
}

/// A line of the client's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Asks which player it is.
    Hello,
    /// Asks who is to move.
    Player,
    /// Asks whether the game is over.
    Winner,
    /// Asks for the position.
    Board,
    /// Sows a hole, as the player of this number.
    Move(Hole, i64),
}

impl Request {
    /// What a line must be.
    pub const EXPECTED: &str = "HELLO, PLAYER, WINNER, BOARD or MOVE <hole> <player>";
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Request::Hello => f.write_str("HELLO"),
            Request::Player => f.write_str("PLAYER"),
            Request::Winner => f.write_str("WINNER"),
            Request::Board => f.write_str("BOARD"),
            Request::Move(hole, player) => write!(f, "MOVE {hole} {player}"),
        }
    }
}

impl FromStr for Request {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Request, LineError> {
        let request = match Vec::from_iter(line.split_ascii_whitespace())[..] {
            ["HELLO"] => Some(Request::Hello),
            ["PLAYER"] => Some(Request::Player),
            ["WINNER"] => Some(Request::Winner),
            ["BOARD"] => Some(Request::Board),
            ["MOVE", hole, player] => {
                integer(hole).zip(integer(player)).map(|(hole, by)| Request::Move(Hole(hole), by))
            }
            _ => None,
        };
        request.ok_or_else(|| LineError::new(Request::EXPECTED, line))
    }
}

/// A line of the server's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The client's side.
    Hello(Side),
    /// The answer to `PLAYER` or `WINNER`.
    Number(i64),
    /// The answer to `BOARD`, and to a move that was made.
    Board(Position),
    /// The word after `ERROR`.
    Error(String),
}

impl Reply {
    /// The answer to `WINNER`.
    pub fn winner(position: &Position) -> Reply {
        Reply::Number(match position.margin(Side::Min).cmp(&0) {
            _ if !position.is_over() => -1,
            Ordering::Equal => 0,
            Ordering::Greater => number(Side::Min),
            Ordering::Less => number(Side::Max),
        })
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Reply::Hello(side) => write!(f, "HELLO {}", number(*side)),
            Reply::Number(number) => number.fmt(f),
            Reply::Board(position) => {
                let mut counts = position.counts();
                counts.rotate_right(1);
                counts.iter().try_for_each(|count| write!(f, "{count};"))?;
                number(position.mover()).fmt(f)
            }
            Reply::Error(word) => write!(f, "ERROR {word}"),
        }
    }
}

impl FromStr for Reply {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Reply, LineError> {
        let (text, wrong) = (line.trim_ascii(), || LineError::new("HELLO, a number, a board or ERROR", line));
        match (text.split_once(' '), text.rsplit_once(';')) {
            (Some(("HELLO", player)), _) => {
                integer(player).and_then(side).map(Reply::Hello).ok_or_else(wrong)
            }
            (Some(("ERROR", word)), _) => Ok(Reply::Error(word.to_owned())),
            (_, Some((counts, mover))) => {
                let counts: Option<Vec<u32>> = counts.split(';').map(|count| count.parse().ok()).collect();
                let (mut counts, mover) = counts.zip(integer(mover).and_then(side)).ok_or_else(wrong)?;
                counts.rotate_left(1);
                Position::new(&counts, mover).map(Reply::Board).map_err(|cause| wrong().because(cause))
            }
            _ => integer(text).map(Reply::Number).ok_or_else(wrong),
        }
    }
}
