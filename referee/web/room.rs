//! One game in the server: its moves, seats and clock. A seat goes by the side that it began the game with.

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use kalah::{Position, Side, protocol::Protocol};

use super::{
    clock::{Clock, Pace},
    occupant::Occupant,
    questions::Questions,
    scoresheet::Scoresheet,
    secret::Secret,
};
use crate::{
    game::{History, record::Pair},
    session::Move,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Off,
    /// Keeps a machine from running on after an undo. It ends when the game is moved on again.
    Automatic,
    /// Only the host ends it.
    ByHost,
}

pub(super) struct Room {
    pub sheet: Scoresheet,
    pub seats: Pair<Occupant>,
    /// The last person in each seat, whose name comes back with the seat.
    pub people: Pair<Occupant>,
    /// The secret of each seat's guest.
    pub invitations: Pair<Option<Secret>>,
    /// The last game with moves whose place this one took.
    pub replaced: Option<(Scoresheet, Pair<Occupant>)>,
    pub questions: Questions,
    pub clock: Clock,
    pub pace: Pace,
    pub pause: Pause,
    /// Whether one move is due although the game is paused.
    pub stepping: bool,
    /// Why the game cannot go on as it is.
    pub notice: Option<String>,
    /// Why the game is not on disk as it should be.
    pub store_error: Option<String>,
    /// Whether the host has turned to another game.
    pub host_away: bool,
    /// Counts the fresh starts, each of which needs its players started anew.
    pub round: u64,
    /// Set when what a machine is thinking about no longer counts.
    pub stale: Arc<AtomicBool>,
    pub closed: bool,
    turn_began: Instant,
}

impl Room {
    pub(super) fn new(sheet: Scoresheet, seats: Pair<Occupant>) -> Room {
        let mut room = Room {
            sheet,
            seats: seats.clone(),
            people: Pair::from_fn(Occupant::person),
            invitations: Pair::default(),
            replaced: None,
            questions: Questions::default(),
            clock: Clock::default(),
            pace: Pace::default(),
            pause: Pause::Off,
            stepping: false,
            notice: None,
            store_error: None,
            host_away: false,
            round: 0,
            stale: Arc::default(),
            closed: false,
            turn_began: Instant::now(),
        };
        room.seat(seats);
        room.go_to(room.history().standing().len());
        room
    }

    pub(super) fn history(&self) -> &History {
        &self.sheet.history
    }

    pub(super) fn has_person(&self) -> bool {
        self.seats.min.is_person() || self.seats.max.is_person()
    }

    pub(super) fn is_persons_turn(&self) -> bool {
        self.history().to_move().is_some_and(|player| self.seats[player].is_person())
    }

    pub(super) fn is_paused(&self) -> bool {
        self.pause != Pause::Off
    }

    /// How soon a machine should move.
    pub(super) fn due(&self) -> Option<Duration> {
        self.history().to_move().filter(|_| !self.is_persons_turn() && self.notice.is_none())?;
        let delay = self.pace.delay().saturating_sub(self.turn_began.elapsed());
        if self.stepping { Some(Duration::ZERO) } else { (!self.is_paused()).then_some(delay) }
    }

    /// The positions whose values give that of `position`: itself, or under the pie rule the first moves' results.
    pub(super) fn to_solve(&self, position: Position) -> Vec<Position> {
        if position != self.history().start() || !self.sheet.has_pie_opening() {
            return vec![position];
        }
        let open = |bowl| position.play_pie_opening(bowl, self.history().capture()).ok();
        position.legal_moves().into_iter().filter_map(open).collect()
    }

    /// Stops any machine's thinking, to be taken up again if it is still due. A person's clock runs on,
    /// except in a pause and before the first move.
    pub(super) fn interrupt(&mut self) {
        mem::take(&mut self.stale).store(true, Ordering::Relaxed);
        self.clock.stop();
        (self.stepping, self.notice) = (false, None);
        if self.is_persons_turn() && !self.is_paused() && !self.history().standing().is_empty() {
            self.clock.start();
        }
    }

    /// To be called whenever the present position has changed.
    pub(super) fn begin_turn(&mut self) {
        (self.clock, self.turn_began) = (Clock::default(), Instant::now());
        let wanted = self.history().positions().flat_map(|position| self.to_solve(position)).collect();
        self.questions.keep_only(wanted);
        self.interrupt();
    }

    /// Lets the first `at` plies stand. Two machines would run straight on, so their game pauses.
    pub(super) fn go_to(&mut self, at: usize) {
        self.sheet.history.go_to(at);
        self.pause_if(!self.has_person());
        self.begin_turn();
    }

    pub(super) fn pause_if(&mut self, needed: bool) {
        if self.pause != Pause::ByHost {
            self.pause = if needed { Pause::Automatic } else { Pause::Off };
        }
    }

    /// Makes the move of the person whose turn it is.
    pub(super) fn play(&mut self, played: Move) -> Result<()> {
        let mut history = self.sheet.signed(&self.seats);
        let player = history.play(played, Duration::ZERO)?.by;
        history.players[player] = self.seats[player].name();
        self.sheet.add(history, player, self.clock.read());
        self.pause_if(false);
        self.begin_turn();
        Ok(())
    }

    /// A guest loses a seat that goes to a machine.
    pub(super) fn seat(&mut self, seats: Pair<Occupant>) {
        for side in Side::BOTH {
            if seats[side].is_person() {
                self.people[side] = seats[side].clone();
            } else {
                self.invitations[side] = None;
            }
        }
        let is_course = |side: Side| seats[side].player.protocol() == Some(Protocol::Course);
        let mut history = self.history().clone();
        history.adapt_pie(Side::BOTH.into_iter().any(is_course));
        self.sheet.take_over(history);
        self.seats = seats;
    }

    /// Holds the game until the host changes something.
    pub(super) fn stall(&mut self, notice: String) {
        self.interrupt();
        self.notice = Some(notice);
    }

    pub(super) fn replace(&mut self, sheet: Scoresheet, seats: Pair<Occupant>) {
        if sheet.history.capture() != self.history().capture() {
            self.questions.forget();
        }
        let old = mem::replace(&mut self.sheet, sheet);
        if !old.credits.is_empty() {
            self.replaced = Some((old, self.seats.clone()));
        }
        self.seat(seats);
        self.round += 1;
        self.pause_if(self.is_paused() && !self.has_person());
        self.begin_turn();
    }

    pub(super) fn close(&mut self) {
        self.closed = true;
        self.questions.forget();
        self.interrupt();
    }
}
