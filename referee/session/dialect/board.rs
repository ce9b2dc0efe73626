//! `board`: the program is sent each position in which it is to move.

use anyhow::Result;
use kalah::protocol::{Protocol, board::Request};

use super::{course::read_bowl, interface::Dialect};
use crate::session::{
    interface::Answer,
    ply::Turn,
    running::{Heard, Running},
};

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
