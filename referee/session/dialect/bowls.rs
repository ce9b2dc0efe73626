//! `course` and `board`, in which a move is a bowl's number.

use anyhow::Result;
use kalah::protocol::{Protocol, board::Request, course};

use super::Dialect;
use crate::{
    session::{
        Answer, Cause, Fault, Move, Ply, Turn,
        running::{Heard, Running},
    },
    support::text,
};

/// The program keeps its own board, and hears only its opponent's moves.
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

/// The program is sent each position in which it is to move.
#[derive(Default)]
pub(in crate::session) struct Board {
    /// The positions that it has yet to answer. All but the last were taken back.
    unanswered: usize,
}

impl Dialect for Board {
    fn ask(&mut self, program: &mut Running, turn: &Turn) {
        program.send(Request(turn.position));
        self.unanswered += 1;
    }

    fn poll(&mut self, program: &mut Running, turn: &Turn) -> Result<Answer> {
        let is_stale = self.unanswered > 1;
        let heard = if is_stale { program.poll_line()? } else { program.poll_move_line(turn)? };
        if matches!(heard, Heard::Line(_)) {
            self.unanswered -= 1;
            if is_stale {
                program.begin_turn()?;
                return Ok(Answer::Pending);
            }
        }
        Ok(heard.answer(|line| read_bowl(line, Protocol::Board, turn)))
    }
}

/// The legal move that a line with a bowl's number names.
fn read_bowl(line: &str, protocol: Protocol, &Turn { position, .. }: &Turn) -> Result<Move, Fault> {
    let named = line.parse::<course::Move>().map_err(|_| Fault::bad_line(line.as_bytes(), protocol))?.bowl();
    // A number that overflowed was cut down to this.
    match named.filter(|&bowl| bowl < i64::MAX as usize) {
        Some(bowl) if position.legal_moves().contains(&bowl) => Ok(Move::Sow(bowl)),
        place => Err(Cause::IllegalBowl { written: text::shorten(line.trim(), 40), place, position }.into()),
    }
}
