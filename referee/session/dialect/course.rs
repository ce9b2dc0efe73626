//! `course`: the program keeps its own board, and hears only its opponent's moves.

use anyhow::Result;
use kalah::protocol::{Protocol, course};

use super::interface::Dialect;
use crate::session::{
    fault::Fault,
    interface::Answer,
    ply::{Move, Ply, Turn},
    running::Running,
};

pub(in crate::session) struct Course;

impl Dialect for Course {
    fn poll(&mut self, program: &mut Running, turn: &Turn) -> Result<Answer> {
        Ok(program.poll_move_line(turn)?.answer(|line| read_bowl(line, Protocol::Course, turn)))
    }

    fn observe(&mut self, program: &mut Running, ply: &Ply, is_own: bool) {
        if let (Move::Sow(bowl), false) = (ply.played, is_own) {
            program.send(course::Move::of_bowl(bowl));
        }
    }
}

/// The legal move that a line with a bowl's number names.
pub(super) fn read_bowl(line: &str, protocol: Protocol, Turn { position, .. }: &Turn) -> Result<Move, Fault> {
    let named = line.parse::<course::Move>().map_err(|_| Fault::bad_line(line.as_bytes(), protocol))?.bowl();
    // A number that overflowed was cut down to this.
    let named = named.filter(|&bowl| bowl < i64::MAX as usize);
    match named.map(|bowl| (bowl, position.play(bowl, kalah::Capture::default()))) {
        // Whether a move is legal does not depend on the capture rule.
        Some((bowl, Ok(_))) => Ok(Move::Sow(bowl)),
        tried => {
            let why = tried.and_then(|(_, outcome)| outcome.err());
            let why = why.map_or("there is no such bowl".to_owned(), |illegal| illegal.to_string());
            Err(Fault { named, ..Fault::illegal_move(line.trim(), &why, &position.legal_moves(), position) })
        }
    }
}
