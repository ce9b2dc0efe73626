//! What a game asks of whoever plays a side.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::Result;
use kalah::Side;

use super::{
    fault::Fault,
    options::Options,
    ply::{Move, Ply, Turn},
};
use crate::{
    player::{Command, PlayerName},
    process::Ending,
};

/// One run of one player. Dropping it ends the run at once, and any thread may drive it.
///
/// Whatever a player does wrong is a [`Fault`]. An error is the machine's or the referee's.
pub(crate) trait Session: Send {
    /// Asks for the move, and waits for it no more than a moment unless it is computed on this thread.
    /// Setting `cancel` cuts such a computation short.
    fn poll_move(&mut self, turn: &Turn, cancel: &Arc<AtomicBool>) -> Result<Answer>;

    /// Tells of each move in order, its own too. It never waits.
    fn observe(&mut self, _ply: &Ply, _is_own: bool) {}

    /// A limit that it has passed, on either side's turn, or why it did not start.
    fn fault(&mut self) -> Result<Option<Fault>> {
        Ok(None)
    }

    /// The CPU used in this run, as last read.
    fn cpu(&self) -> Duration {
        Duration::ZERO
    }

    /// Notes in the record how its CPU was read, and what else it knows of the player.
    fn describe(&self, _name: &mut PlayerName) {}

    /// Stops a program where it is, or lets it go on. While it is held, no clock runs against it.
    fn hold(&mut self, _is_held: bool) {}

    /// Ends the game for it without waiting: a program's meter stops and its input ends.
    fn dismiss(&mut self) {}

    /// Waits, after the dismissal, until all that it started is gone. Its CPU and its fault are then final.
    fn finish(&mut self) -> Result<Exit> {
        Ok(Exit::default())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Answer {
    /// A legal one.
    Move(Move),
    Fault(Fault),
    /// No move yet; ask again to go on waiting.
    Pending,
    /// The move is a person's, and comes from the front end.
    Person,
}

impl From<Result<Move, Fault>> for Answer {
    fn from(read: Result<Move, Fault>) -> Answer {
        read.map_or_else(Answer::Fault, Answer::Move)
    }
}

/// How a program left a game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exit {
    /// How it ended, if by itself.
    pub ending: Option<Ending>,
    /// The start of what it wrote that was never read as a move, escaped.
    pub unread_output: Option<String>,
}

/// Where a player sits down.
pub(crate) struct Seating<'a> {
    pub side: Side,
    /// The side that it began the game with, which names its log. Only a swap makes that another.
    pub began_as: Side,
    /// The run starts from their position.
    pub options: &'a Options,
    /// The sandbox keeps this one's files from it.
    pub opponent: Option<&'a Command>,
}

pub(super) struct Person;

impl Session for Person {
    fn poll_move(&mut self, _: &Turn, _: &Arc<AtomicBool>) -> Result<Answer> {
        Ok(Answer::Person)
    }
}

/// A program that did not start.
pub(super) struct Absent(pub Fault);

impl Session for Absent {
    fn poll_move(&mut self, _: &Turn, _: &Arc<AtomicBool>) -> Result<Answer> {
        Ok(Answer::Fault(self.0.clone()))
    }

    fn fault(&mut self) -> Result<Option<Fault>> {
        Ok(Some(self.0.clone()))
    }
}
