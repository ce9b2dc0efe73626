//! `kgp`: the program connects, is sent each state, and offers moves until it yields or is stopped.

use std::time::Duration;

use anyhow::Result;
use kalah::protocol::{
    Hole, Protocol,
    kgp::{Board, Client, Line, Server},
};

use super::{Dialect, sow};
use crate::session::{
    Answer, Cause, Fault, Hint, Move, Options, Reason, Turn,
    running::{Heard, Running},
};

/// Most clients think until they are stopped. Without `--move-time` they get what Erlangen's server gives.
const USUAL_MOVE_TIME: Duration = Duration::from_secs(5);
/// They cannot know their budget, so no move may take more than one part in this many of what is left.
const BUDGET_PARTS: u32 = 15;
const WAIT_FOR_PONG: Duration = Duration::from_secs(1);

pub(in crate::session) struct Kgp {
    phase: Phase,
    last_id: u64,
    move_time: Duration,
    budget: Duration,
    random: fastrand::Rng,
    random_moves: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Phase {
    /// It has not asked for `mode freeplay` yet.
    Greeted,
    /// A ping follows each `stop`, and the next state waits for the pong: some clients lose a line that arrives
    /// together with another.
    Stopped,
    Ready,
    Thinking {
        id: u64,
        best: Option<Hole>,
    },
}

impl Kgp {
    pub(in crate::session) fn start(program: &mut Running, options: &Options) -> Kgp {
        program.send(Line::plain(Server::Version(Server::VERSION)));
        let move_time = options.move_limit().unwrap_or(USUAL_MOVE_TIME);
        Kgp {
            phase: Phase::Greeted,
            last_id: 0,
            move_time,
            budget: options.cpu_limit(),
            random: fastrand::Rng::with_seed(options.seed),
            random_moves: Vec::new(),
        }
    }

    fn send(&mut self, program: &mut Running, reference: Option<u64>, command: Server) -> u64 {
        self.last_id += 2;
        program.send(Line { id: Some(self.last_id), reference, command });
        self.last_id
    }

    fn stop(&mut self, program: &mut Running) {
        if let Phase::Thinking { id, .. } = self.phase {
            self.send(program, Some(id), Server::Stop);
            self.send(program, None, Server::Ping);
            self.phase = Phase::Stopped;
        }
    }

    /// Erlangen's server does this for a client that yields with no move, which its Java library now and then does.
    fn draw_move(&mut self, turn: &Turn) -> Move {
        self.random_moves.push(turn.number);
        Move::Sow(self.random.choice(turn.position.legal_moves()).expect("a turn has a move"))
    }

    /// Takes in a line, and gives the answer if it ends the turn. Lines about earlier states are passed over.
    fn hear(&mut self, text: &str, turn: &Turn) -> Option<Answer> {
        let Ok(Line { reference, command, .. }) = text.parse() else {
            return Some(Answer::Fault(Fault::bad_line(text.as_bytes(), Protocol::Kgp)));
        };
        match (command, &mut self.phase) {
            (Client::Freeplay, Phase::Greeted) | (Client::Pong, Phase::Stopped) => self.phase = Phase::Ready,
            (Client::Move(_) | Client::Yield, _) if reference.is_none() => {
                return Some(Answer::Fault(Fault::bad_line(text.as_bytes(), Protocol::Kgp)));
            }
            (Client::Move(hole), Phase::Thinking { id, best }) if reference == Some(*id) => {
                *best = Some(hole)
            }
            (Client::Yield, &mut Phase::Thinking { id, best }) if reference == Some(id) => {
                self.phase = Phase::Ready;
                return Some(match best {
                    Some(hole) => sow(hole, &turn.position).into(),
                    None => Answer::Move(self.draw_move(turn)),
                });
            }
            (Client::Goodbye, _) => {
                return Some(Answer::Fault(Cause::SaidGoodbye.into()));
            }
            _ => {}
        }
        None
    }
}

impl Dialect for Kgp {
    fn ask(&mut self, program: &mut Running, turn: &Turn) {
        // Moves may have been taken back.
        self.random_moves.retain(|&number| number < turn.number);
        self.stop(program);
    }

    fn poll(&mut self, program: &mut Running, turn: &Turn) -> Result<Answer> {
        if matches!(self.phase, Phase::Ready)
            || matches!(self.phase, Phase::Stopped) && program.time_taken() > WAIT_FOR_PONG
        {
            program.begin_turn()?;
            let id = self.send(program, None, Server::State(Board::from(&turn.position)));
            self.phase = Phase::Thinking { id, best: None };
        }
        let heard = program.poll_line()?;
        if let Heard::Line(text) = &heard
            && let Some(answer) = self.hear(text, turn)
        {
            return Ok(answer);
        }
        let allowed = self.move_time.min(self.budget.saturating_sub(program.cpu()) / BUDGET_PARTS);
        let is_due = match &heard {
            Heard::Fault(fault) => fault.reason() == Reason::Silence,
            _ => program.time_taken() >= allowed,
        };
        Ok(match (self.phase, heard) {
            (Phase::Thinking { best: Some(hole), .. }, _) if is_due => {
                self.stop(program);
                sow(hole, &turn.position).into()
            }
            (Phase::Greeted, Heard::Fault(fault))
                if fault.reason() == Reason::Silence && program.is_connected() =>
            {
                Answer::Fault(fault.with_hint(Some(Hint::NoFreeplay)))
            }
            (_, Heard::Fault(fault)) => Answer::Fault(fault),
            (Phase::Thinking { best: None, .. }, _) => {
                program.overtime(turn).map_or(Answer::Pending, Answer::Fault)
            }
            _ => Answer::Pending,
        })
    }

    fn random_moves(&self) -> &[usize] {
        &self.random_moves
    }

    fn take_leave(&mut self, program: &mut Running) {
        self.send(program, None, Server::Goodbye);
    }
}
