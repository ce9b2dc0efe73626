//! One game in the server: its moves, seats and clock.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use kalah::Side;

use super::{
    clock::{Clock, Pace},
    occupant::Occupant,
    questions::Questions,
    secret::Secret,
};
use crate::{
    game::{
        History, Options,
        record::{Pair, Record},
    },
    seat::Move,
};

pub(super) struct Room {
    pub history: History,
    pub seats: Pair<Occupant>,
    /// The secret of each seat's guest.
    pub invitations: Pair<Option<Secret>>,
    pub questions: Questions,
    pub pace: Pace,
    pub paused: bool,
    /// Whether one move is due although the game is paused.
    pub stepping: bool,
    /// Why the game cannot go on as it is.
    pub notice: Option<String>,
    /// Counts the fresh starts, each of which needs its players started anew.
    pub round: u64,
    /// Set when what a machine is thinking about no longer counts.
    pub stale: Arc<AtomicBool>,
    pub closed: bool,
    turn_began: Instant,
    pub clock: Clock,
}

impl Room {
    pub(super) fn new(history: History, seats: Pair<Occupant>) -> Room {
        let mut room = Room {
            history,
            seats,
            invitations: Pair::default(),
            questions: Questions::default(),
            pace: Pace::default(),
            paused: false,
            stepping: false,
            notice: None,
            round: 0,
            stale: Arc::default(),
            closed: false,
            turn_began: Instant::now(),
            clock: Clock::default(),
        };
        room.paused = !room.has_person();
        room.begin_turn();
        room
    }

    pub(super) fn has_person(&self) -> bool {
        self.seats.min.is_person() || self.seats.max.is_person()
    }

    pub(super) fn is_persons_turn(&self) -> bool {
        self.history.to_move().is_some_and(|player| self.seats[player].is_person())
    }

    /// How soon a machine should move.
    pub(super) fn due(&self) -> Option<Duration> {
        self.history.to_move().filter(|_| !self.is_persons_turn() && self.notice.is_none())?;
        let delay = self.pace.delay().saturating_sub(self.turn_began.elapsed());
        if self.stepping { Some(Duration::ZERO) } else { (!self.paused).then_some(delay) }
    }

    /// Stops any machine's thinking, to be taken up again if it is still due. A person's clock runs on,
    /// except in a pause and before the first move.
    pub(super) fn interrupt(&mut self) {
        std::mem::take(&mut self.stale).store(true, Ordering::Relaxed);
        self.clock.stop();
        (self.stepping, self.notice) = (false, None);
        if self.is_persons_turn() && !self.paused && !self.history.standing().is_empty() {
            self.clock.start();
        }
    }

    /// To be called whenever the present position has changed.
    pub(super) fn begin_turn(&mut self) {
        (self.clock, self.turn_began) = (Clock::default(), Instant::now());
        self.questions.keep_only(self.history.positions().collect());
        self.interrupt();
    }

    pub(super) fn play(&mut self, played: Move, cpu: Duration) -> Result<()> {
        self.history.play(played, cpu, self.clock.read())?;
        self.begin_turn();
        Ok(())
    }

    /// Holds the game until the host changes something.
    pub(super) fn stall(&mut self, notice: String) {
        self.interrupt();
        self.notice = Some(notice);
    }

    pub(super) fn restart(&mut self, history: History) {
        if history.capture() != self.history.capture() {
            self.questions.forget();
        }
        (self.history, self.round, self.paused) =
            (history, self.round + 1, self.paused && !self.has_person());
        self.begin_turn();
    }

    pub(super) fn close(&mut self) {
        self.closed = true;
        self.questions.forget();
        self.interrupt();
    }

    pub(super) fn record(&self) -> Record {
        let mut history = self.history.clone();
        for side in Side::BOTH {
            let seated = self.seats[side].participant().clone();
            if history.players[side].name != seated.name {
                history.players[side] = seated;
            }
        }
        history.record()
    }
}

pub(super) fn new_history(options: &Options) -> Result<History> {
    History::new(options, Pair::from_fn(|side| Occupant::person(side).participant().clone()))
}
