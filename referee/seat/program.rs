//! A program in a seat.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::Result;

use super::{
    fault::{Fault, Reason},
    interface::{Absent, Answer, Exit, Seat, Seating},
    lines::Line,
    participant::Participant,
    ply::{Move, Ply, Turn},
    running::Running,
};
use crate::submission::Program;

pub(super) fn seat(program: &Program, seating: &Seating) -> Result<Box<dyn Seat>> {
    Ok(match Running::start(program, seating)? {
        Ok(running) => Box::new(ProgramSeat { running, fault: None }),
        Err(fault) => Box::new(Absent(fault)),
    })
}

struct ProgramSeat {
    running: Running,
    fault: Option<Fault>,
}

impl Seat for ProgramSeat {
    fn poll_move(&mut self, turn: &Turn, _: &Arc<AtomicBool>) -> Result<Answer> {
        let answer = match self.running.poll_line()? {
            None => return Ok(Answer::Pending),
            Some(Ok(Line::Number(number))) => Fault::check_move(&number, &turn.position),
            Some(Ok(Line::Junk(junk))) => Err(Fault::new(
                Reason::BadOutput,
                format!(
                    "wrote {junk} where a move was due\nHint: only moves go to stdout; print the rest to stderr."
                ),
            )),
            Some(Err(fault)) => Err(fault),
        };
        Ok(match answer {
            Ok(bowl) => Answer::Move(Move::Sow(bowl)),
            Err(fault) => Answer::Fault(self.fault.insert(fault).clone()),
        })
    }

    fn observe(&mut self, ply: &Ply, is_own: bool) {
        if let (Move::Sow(bowl), false) = (ply.played, is_own) {
            self.running.send(&format!("{bowl}\n"));
        }
    }

    fn fault(&mut self) -> Result<Option<Fault>> {
        if self.fault.is_none() {
            self.fault = self.running.breach()?;
        }
        Ok(self.fault.clone())
    }

    fn cpu(&self) -> Duration {
        self.running.cpu()
    }

    fn describe(&self, participant: &mut Participant) {
        participant.meter = Some(self.running.meter());
    }

    fn dismiss(&mut self) {
        self.running.dismiss(self.fault.is_none());
    }

    fn finish(&mut self) -> Result<Exit> {
        self.running.finish()
    }
}
