//! One side of one game, driven a move at a time.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Result, bail};
use kalah::{Position, Side};

use super::{Entrant, Fault, Kind, Options, Reason, process::Process};
use crate::process::{Ending, Meter, os};

/// What came of asking for a move.
#[derive(Clone, Debug)]
pub(crate) enum Turn {
    /// A legal move, and the CPU that the player has used since its last.
    Move {
        bowl: usize,
        cpu: Duration,
    },
    Fault(Fault),
    /// No move yet; ask again to go on waiting.
    Pending,
}

/// Dropping a seat kills its program at once. Any thread may drive it.
pub(crate) struct Seat {
    occupant: Occupant,
    fault: Option<Fault>,
    cpu: Duration,
    cpu_at_last_move: Duration,
}

enum Occupant {
    /// A person, whose moves the front end gathers, or a program that did not start.
    Nobody,
    Builtin(Box<kalah::Player>),
    Program(Box<Process>),
}

impl Seat {
    /// Seats `entrant` for a game from `options.start()`. The sandbox keeps `opponent`'s files from it.
    ///
    /// A program that cannot start is no error, but has a [`Seat::fault`]. Errors, here and in the other
    /// methods, are the referee's or the machine's and no player's.
    pub(crate) fn start(
        entrant: &Entrant,
        side: Side,
        options: &Options,
        opponent: Option<&Entrant>,
    ) -> Result<Seat> {
        let (occupant, fault) = match &entrant.kind {
            Kind::Human => (Occupant::Nobody, None),
            Kind::Builtin(builtin) => {
                let seed = options.seed.wrapping_mul(2).wrapping_add(side.index() as u64);
                (Occupant::Builtin(Box::new(builtin.player(options.capture, seed))), None)
            }
            Kind::Program(program) => {
                match Process::start(program, side, options, opponent.and_then(Entrant::program))? {
                    Ok(process) => (Occupant::Program(Box::new(process)), None),
                    Err(why) => (
                        Occupant::Nobody,
                        Some(Fault::new(Reason::CannotStart, format!("cannot start: {why}"))),
                    ),
                }
            }
        };
        Ok(Seat { occupant, fault, cpu: Duration::ZERO, cpu_at_last_move: Duration::ZERO })
    }

    /// Tells the player that its opponent sowed `bowl` in `before`. It never waits for a program.
    pub(crate) fn tell(&mut self, before: &Position, bowl: usize) {
        match &mut self.occupant {
            Occupant::Nobody => {}
            Occupant::Builtin(player) => metered(&mut self.cpu, || player.observe(before, bowl)),
            Occupant::Program(process) => process.tell(bowl),
        }
    }

    /// Waits for the player's move in `position`, or until `cancel` is set. Silence is counted only in here.
    pub(crate) fn wait_move(&mut self, position: &Position, cancel: &Arc<AtomicBool>) -> Result<Turn> {
        if let Occupant::Builtin(player) = &mut self.occupant {
            player.set_cancel(cancel.clone());
        }
        while !cancel.load(Ordering::Relaxed) {
            match self.poll_move(position)? {
                Turn::Pending => {}
                // A hurried engine's move is not its choice; a program's cannot be asked for twice.
                _ if matches!(self.occupant, Occupant::Builtin(_)) && cancel.load(Ordering::Relaxed) => {}
                turn => return Ok(turn),
            }
        }
        Ok(Turn::Pending)
    }

    /// As [`Seat::wait_move`], but waits for a program no more than a moment.
    pub(crate) fn poll_move(&mut self, position: &Position) -> Result<Turn> {
        if let Some(fault) = &self.fault {
            return Ok(Turn::Fault(fault.clone()));
        }
        let answer = match &mut self.occupant {
            Occupant::Nobody => bail!("a person's move comes from the front end"),
            Occupant::Builtin(player) => Some(Ok(metered(&mut self.cpu, || player.choose(position))?.bowl)),
            Occupant::Program(process) => process.poll_move(position)?,
        };
        Ok(match answer {
            None => Turn::Pending,
            Some(Err(fault)) => Turn::Fault(self.fault.insert(fault).clone()),
            Some(Ok(bowl)) => {
                let cpu = self.cpu().saturating_sub(self.cpu_at_last_move);
                self.cpu_at_last_move += cpu;
                Turn::Move { bowl, cpu }
            }
        })
    }

    /// The player's fault so far. A program can pass its CPU or memory limit on the other side's turn.
    pub(crate) fn fault(&mut self) -> Result<Option<Fault>> {
        if let (None, Occupant::Program(process)) = (&self.fault, &mut self.occupant) {
            self.fault = process.breach()?;
        }
        Ok(self.fault.clone())
    }

    /// The CPU used, as last read.
    pub(crate) fn cpu(&self) -> Duration {
        self.process().map_or(self.cpu, Process::cpu)
    }

    /// Which meter reads a program's CPU.
    pub(crate) fn meter(&self) -> Option<Meter> {
        self.process().map(Process::meter)
    }

    /// Ends the game for this player without waiting: a program's meter stops and its input ends. Unless it
    /// is at fault, it has a second to exit.
    pub(crate) fn dismiss(&mut self) {
        if let Occupant::Program(process) = &mut self.occupant {
            process.dismiss(self.fault.is_none());
        }
    }

    /// Dismisses the player and waits until all that it started is gone. [`Seat::cpu`] and [`Seat::fault`] are
    /// then final. It gives how a program ended, if by itself.
    pub(crate) fn finish(&mut self) -> Result<Option<Ending>> {
        self.dismiss();
        match &mut self.occupant {
            Occupant::Program(process) => process.finish(),
            _ => Ok(None),
        }
    }

    /// What a finished program wrote on stdout that was never read as a move, escaped.
    pub(crate) fn unread_output(&self) -> Option<String> {
        self.process().and_then(Process::unread_output)
    }

    fn process(&self) -> Option<&Process> {
        match &self.occupant {
            Occupant::Program(process) => Some(process),
            _ => None,
        }
    }
}

fn metered<T>(cpu: &mut Duration, work: impl FnOnce() -> T) -> T {
    let before = os::thread_cpu();
    let outcome = work();
    *cpu += os::thread_cpu() - before;
    outcome
}
