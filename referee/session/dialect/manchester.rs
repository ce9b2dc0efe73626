//! `manchester`: the program hears the board after every move, and may swap.

use anyhow::Result;
use kalah::{
    Side,
    protocol::{
        Hole, Protocol,
        manchester::{Action, Message},
    },
};

use super::{Dialect, sow};
use crate::session::{Answer, Cause, Fault, Move, Offer, Ply, Turn, running::Running};

pub(in crate::session) struct Manchester {
    side: Side,
}

impl Manchester {
    pub(in crate::session) fn start(program: &mut Running, side: Side) -> Manchester {
        program.send(Message::Start(side));
        Manchester { side }
    }
}

impl Dialect for Manchester {
    fn poll(&mut self, program: &mut Running, turn: &Turn) -> Result<Answer> {
        Ok(program.poll_move_line(turn)?.answer(|line| match line.parse() {
            Ok(Action::Move(hole)) => sow(hole, &turn.position),
            Ok(Action::Swap) if turn.offer == Offer::Swap => Ok(Move::Swap),
            Ok(Action::Swap) => Err(Cause::IllegalSwap.into()),
            Err(_) => Err(Fault::bad_line(line.as_bytes(), Protocol::Manchester)),
        }))
    }

    fn observe(&mut self, program: &mut Running, ply: &Ply, is_own: bool) {
        let action = match ply.played {
            Move::Sow(bowl) => Action::Move(Hole::of_bowl(&ply.before, bowl)),
            Move::Swap => {
                self.side = self.side.other();
                Action::Swap
            }
        };
        // Whoever swaps gets no message about it.
        if !(is_own && action == Action::Swap) {
            program.send(Message::change(action, &ply.after, self.side));
        }
    }

    fn take_leave(&mut self, program: &mut Running) {
        program.send(Message::End);
    }
}
