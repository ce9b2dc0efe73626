//! A program in a seat.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::Result;
use kalah::protocol::Protocol;

use super::{
    dialect::{Board, Bth, Course, Dialect, Kgp, Manchester},
    fault::Fault,
    interface::{Absent, Answer, Exit, Seating, Session},
    ply::{Ply, Turn},
    running::Running,
};
use crate::player::{Command, PlayerName};

pub(super) fn start(program: &Command, seating: &Seating) -> Result<Box<dyn Session>> {
    let _turn_at_port =
        (program.protocol == Protocol::Bth && !seating.options.sandbox).then(Bth::turn_at_port);
    let mut running = match Running::start(program, seating) {
        Ok(running) => running,
        Err(error) => return Ok(Box::new(Absent(Fault::of_start(error)?))),
    };
    let dialect: Box<dyn Dialect> = match program.protocol {
        Protocol::Course => Box::new(Course),
        Protocol::Board => Box::new(Board::default()),
        Protocol::Manchester => Box::new(Manchester::start(&mut running, seating.side)),
        Protocol::Kgp => Box::new(Kgp::start(&mut running, seating.options)),
        Protocol::Bth => match Bth::start(&mut running, seating)? {
            Ok(dialect) => Box::new(dialect),
            Err(fault) => return Ok(Box::new(Absent(running.confirm(fault)?))),
        },
    };
    Ok(Box::new(ProgramSession { running, dialect, asked: None, fault: None }))
}

struct ProgramSession {
    running: Running,
    dialect: Box<dyn Dialect>,
    /// The turn whose move is awaited.
    asked: Option<Turn>,
    fault: Option<Fault>,
}

impl Session for ProgramSession {
    fn poll_move(&mut self, turn: &Turn, _: &Arc<AtomicBool>) -> Result<Answer> {
        if let Some(fault) = &self.fault {
            return Ok(Answer::Fault(fault.clone()));
        }
        if self.asked.replace(*turn) != Some(*turn) {
            self.running.begin_turn()?;
            self.dialect.ask(&mut self.running, turn);
        }
        let mut answer = self.dialect.poll(&mut self.running, turn)?;
        match &mut answer {
            Answer::Move(_) => self.asked = None,
            Answer::Fault(fault) => {
                *fault = self.running.confirm(fault.clone())?;
                self.fault = Some(fault.clone());
            }
            Answer::Pending | Answer::Person => {}
        }
        Ok(answer)
    }

    fn observe(&mut self, ply: &Ply, is_own: bool) {
        self.dialect.observe(&mut self.running, ply, is_own);
    }

    fn fault(&mut self) -> Result<Option<Fault>> {
        if self.fault.is_none() {
            let idle = self.asked.is_none().then(|| self.dialect.idle(&mut self.running)).flatten();
            self.fault =
                self.running.breach()?.or(idle).map(|fault| self.running.confirm(fault)).transpose()?;
        }
        Ok(self.fault.clone())
    }

    fn cpu(&self) -> Duration {
        self.running.cpu()
    }

    fn describe(&self, name: &mut PlayerName) {
        name.meter = Some(self.running.meter());
        name.random_moves = self.dialect.random_moves().to_vec();
        name.unmetered = self.running.has_unmetered_cpu();
    }

    fn hold(&mut self, is_held: bool) {
        self.running.hold(is_held);
    }

    fn dismiss(&mut self) {
        self.dialect.take_leave(&mut self.running);
        self.running.dismiss(self.fault.is_none());
    }

    fn finish(&mut self) -> Result<Exit> {
        self.running.finish()
    }
}
