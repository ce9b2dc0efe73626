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
use serde::{Deserialize, Serialize};

use super::{analysis::Study, occupant::Occupant, secret::Secret};
use crate::{
    game::{
        History,
        record::{Pair, Record},
    },
    seat::Move,
};

/// How long a machine's move waits, so that the one before can be watched.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Pace {
    Slow,
    #[default]
    Normal,
    Fast,
    Instant,
}

impl Pace {
    fn delay(self) -> Duration {
        Duration::from_millis(match self {
            Pace::Slow => 2500,
            Pace::Normal => 1200,
            Pace::Fast => 450,
            Pace::Instant => 0,
        })
    }
}

pub(crate) struct Game {
    pub line: History,
    pub seats: Pair<Occupant>,
    /// The secret of each seat's guest.
    pub invitations: Pair<Option<Secret>>,
    pub study: Study,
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
    clock: Clock,
}

/// The mover's time in this turn.
#[derive(Default)]
struct Clock {
    counted: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    fn read(&self) -> Duration {
        self.counted + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl Game {
    pub(crate) fn new(line: History, seats: Pair<Occupant>) -> Game {
        let mut game = Game {
            line,
            seats,
            invitations: Pair::default(),
            study: Study::default(),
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
        game.paused = !game.has_person();
        game.begin_turn();
        game
    }

    pub(crate) fn has_person(&self) -> bool {
        self.seats.min.is_person() || self.seats.max.is_person()
    }

    /// The side to move, unless the game has ended.
    pub(crate) fn mover(&self) -> Option<Side> {
        self.line.to_move()
    }

    /// The side whose machine should move, and how soon.
    pub(crate) fn due(&self) -> Option<(Side, Duration)> {
        let side = self.mover().filter(|&side| !self.seats[side].is_person() && self.notice.is_none())?;
        let delay = self.pace.delay().saturating_sub(self.turn_began.elapsed());
        if self.stepping { Some((side, Duration::ZERO)) } else { (!self.paused).then_some((side, delay)) }
    }

    /// The mover's time in this turn, if its clock is running.
    pub(crate) fn running(&self) -> Option<Duration> {
        self.clock.running_since.map(|_| self.clock.read())
    }

    pub(crate) fn start_clock(&mut self) {
        self.clock.running_since.get_or_insert_with(Instant::now);
    }

    /// Stops any machine's thinking, to be taken up again if it is still due. A person's clock runs on,
    /// except in a pause and before the first move.
    pub(crate) fn interrupt(&mut self) {
        std::mem::take(&mut self.stale).store(true, Ordering::Relaxed);
        self.clock = Clock { counted: self.clock.read(), running_since: None };
        (self.stepping, self.notice) = (false, None);
        let person_to_move = self.mover().is_some_and(|side| self.seats[side].is_person());
        if person_to_move && !self.paused && !self.line.standing().is_empty() {
            self.start_clock();
        }
    }

    /// To be called whenever the present position has changed.
    pub(crate) fn begin_turn(&mut self) {
        (self.clock, self.turn_began) = (Clock::default(), Instant::now());
        self.study.keep_only(self.line.positions().collect());
        self.interrupt();
    }

    pub(crate) fn play(&mut self, played: Move, cpu: Duration) -> Result<()> {
        self.line.play(played, cpu, self.clock.read())?;
        self.begin_turn();
        Ok(())
    }

    /// Holds the game until the host changes something.
    pub(crate) fn stall(&mut self, notice: String) {
        self.interrupt();
        self.notice = Some(notice);
    }

    pub(crate) fn restart(&mut self, line: History) {
        if line.capture() != self.line.capture() {
            self.study.forget();
        }
        (self.line, self.round, self.paused) = (line, self.round + 1, self.paused && !self.has_person());
        self.begin_turn();
    }

    pub(crate) fn close(&mut self) {
        self.closed = true;
        self.study.forget();
        self.interrupt();
    }

    pub(crate) fn record(&self) -> Record {
        let mut history = self.line.clone();
        for side in Side::BOTH {
            let seated = self.seats[side].contender().participant.clone();
            if history.players[side].name != seated.name {
                history.players[side] = seated;
            }
        }
        history.record()
    }
}
