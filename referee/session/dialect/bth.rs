//! `bth`: the program polls, and the referee stands in for the course's server.
//!
//! Its questions are answered at once only on its own turn. On the other side's it is kept waiting, so that even a
//! client with no pause in its loop spends next to nothing on polling.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use anyhow::Result;
use kalah::{
    Position, Side,
    protocol::{
        Hole, Protocol,
        bth::{self, Reply, Request},
    },
};

use super::{Dialect, sow};
use crate::session::{
    Answer, Fault, Ply, Seating, Turn,
    running::{Heard, Running},
};

/// How long an answer is held back on the other side's turn.
const IDLE_PAUSE: Duration = Duration::from_secs(1);
/// The course's server lets a client try again, and its own random client counts on that.
const MOST_REFUSALS: u32 = 1000;
/// After the game, a client that sleeps between its polls has this long to ask who won.
const FAREWELL: Duration = Duration::from_millis(500);

pub(in crate::session) struct Bth {
    /// The player that it takes itself for. After a swap it is shown the board turned round.
    side: Side,
    /// As it is shown.
    position: Position,
    /// The side that it has on the real board.
    real_side: Side,
    is_to_move: bool,
    /// Whether it has read the board of a turn that it has yet to answer, and whether that turn was taken back.
    has_board: bool,
    is_stale: bool,
    refusals: u32,
    answered: Instant,
}

impl Bth {
    /// Clients have the port built in. Outside the sandbox they take turns at it, each until it has connected.
    pub(in crate::session) fn turn_at_port() -> MutexGuard<'static, ()> {
        static PORT: Mutex<()> = Mutex::new(());
        PORT.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the program has connected.
    pub(in crate::session) fn start(program: &mut Running, seating: &Seating) -> Result<Result<Bth, Fault>> {
        while !program.is_connected() {
            if let Heard::Fault(fault) = program.poll_line()? {
                return Ok(Err(fault));
            }
        }
        Ok(Ok(Bth {
            side: seating.side,
            position: seating.options.start()?,
            real_side: seating.side,
            is_to_move: false,
            has_board: false,
            is_stale: false,
            refusals: 0,
            answered: Instant::now() - IDLE_PAUSE,
        }))
    }

    fn show(&mut self, position: &Position) {
        let mut counts = position.counts();
        let is_turned = self.real_side != self.side;
        counts.rotate_left(if is_turned { position.bowls() + 1 } else { 0 });
        let mover = if is_turned { position.mover().other() } else { position.mover() };
        self.position = Position::new(&counts, mover).expect("the same stones");
    }

    /// Answers a line, unless it is a move on the program's turn.
    fn answer(&mut self, program: &mut Running, line: &str) -> Result<Option<Hole>, Fault> {
        let request = line.parse().map_err(|_| Fault::bad_line(line.as_bytes(), Protocol::Bth))?;
        let mover = if self.is_to_move { self.side } else { self.side.other() };
        self.answered = Instant::now();
        program.send(match request {
            Request::Hello => Reply::Hello(self.side),
            Request::Player => Reply::Number(bth::number(mover)),
            Request::Winner => Reply::winner(&self.position),
            Request::Board => {
                (self.has_board, self.is_stale) = (self.is_to_move, false);
                Reply::Board(self.position)
            }
            // It is told that the move was made, so that it asks for the board again.
            Request::Move(..) if std::mem::take(&mut self.is_stale) => Reply::Board(self.position),
            Request::Move(hole, player) if self.is_to_move && player == bth::number(self.side) => {
                return Ok(Some(hole));
            }
            Request::Move(..) if self.refusals >= MOST_REFUSALS => {
                return Err(Fault::bad_line(line.as_bytes(), Protocol::Bth));
            }
            Request::Move(..) => {
                self.refusals += 1;
                Reply::Error("WRONG_PLAYER".to_owned())
            }
        });
        Ok(None)
    }
}

impl Dialect for Bth {
    fn ask(&mut self, _: &mut Running, turn: &Turn) {
        self.is_stale |= std::mem::take(&mut self.has_board);
        (self.real_side, self.is_to_move, self.refusals) = (turn.position.mover(), true, 0);
        self.show(&turn.position);
    }

    fn poll(&mut self, program: &mut Running, turn: &Turn) -> Result<Answer> {
        let line = match program.poll_move_line(turn)? {
            Heard::Line(line) => line,
            Heard::Nothing => return Ok(Answer::Pending),
            Heard::Fault(fault) => return Ok(Answer::Fault(fault)),
        };
        let hole = match self.answer(program, &line) {
            Ok(Some(hole)) => hole,
            Ok(None) => return Ok(Answer::Pending),
            Err(fault) => return Ok(Answer::Fault(fault)),
        };
        let played = sow(hole, &turn.position);
        if played.is_err() && self.refusals < MOST_REFUSALS {
            self.refusals += 1;
            let word = if hole.bowl(&turn.position).is_some() { "AMBO_EMPTY" } else { "INVALID_MOVE" };
            program.send(Reply::Error(word.to_owned()));
            return Ok(Answer::Pending);
        }
        Ok(played.into())
    }

    fn idle(&mut self, program: &mut Running) -> Option<Fault> {
        (self.answered.elapsed() >= IDLE_PAUSE).then_some(())?;
        program.line_within(Duration::ZERO)?.and_then(|line| self.answer(program, &line)).err()
    }

    fn observe(&mut self, program: &mut Running, ply: &Ply, is_own: bool) {
        self.show(&ply.after);
        if is_own && self.is_to_move {
            (self.has_board, self.answered) = (false, Instant::now());
            program.send(Reply::Board(self.position));
        }
        self.is_stale |= std::mem::take(&mut self.has_board);
        self.is_to_move = false;
    }

    fn take_leave(&mut self, program: &mut Running) {
        let began = Instant::now();
        self.is_to_move = false;
        while self.position.is_over()
            && let Some(left) = FAREWELL.checked_sub(began.elapsed())
            && let Some(Ok(line)) = program.line_within(left)
            && self.answer(program, &line).is_ok()
        {}
    }
}
