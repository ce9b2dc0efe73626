//! One game in the server: its moves, seats and clock. A seat goes by the side that it began the game with.

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use kalah::{Side, protocol::Protocol};
use serde::{Deserialize, Serialize};

use super::{
    clock::{Clock, Pace},
    guard::Secret,
    players::{self, default_name, is_absent, name_of, person},
    questions::Questions,
    scoresheet::Scoresheet,
};
use crate::{
    game::{History, NodeId, record::Pair},
    player::Player,
    session::Move,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Pause {
    Off,
    /// Keeps a machine from running on after an undo. It ends when the game is moved on again.
    Automatic,
    /// Only the host ends it.
    ByHost,
}

pub(super) struct Room {
    pub sheet: Scoresheet,
    pub seats: Pair<Arc<Player>>,
    /// The name of the last person in each seat, which comes back with the seat.
    pub names: Pair<String>,
    /// The secret of each seat's guest.
    pub invitations: Pair<Option<Secret>>,
    /// The seat that last had a guest, which gets the guest's link when the server starts.
    pub guest_seat: Side,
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
    /// Counts the times that its players were sent away, to be started anew when they are needed.
    pub round: u64,
    /// Set when what a machine is thinking about no longer counts.
    pub stale: Arc<AtomicBool>,
    pub closed: bool,
    turn_began: Instant,
}

impl Room {
    /// A game of two machines begins paused.
    pub(super) fn new(sheet: Scoresheet, seats: Pair<Arc<Player>>) -> Room {
        let mut room = Room {
            sheet,
            seats: seats.clone(),
            names: Pair::from_fn(default_name),
            invitations: Pair::default(),
            guest_seat: Side::Max,
            questions: Questions::default(),
            clock: Clock::default(),
            pace: Pace::default(),
            pause: Pause::Off,
            stepping: false,
            notice: None,
            store_error: None,
            round: 0,
            stale: Arc::default(),
            closed: false,
            turn_began: Instant::now(),
        };
        Side::BOTH.into_iter().for_each(|side| room.seat(side, seats[side].clone()));
        room.turn_to(room.history().clone());
        room
    }

    pub(super) fn history(&self) -> &History {
        &self.sheet.history
    }

    /// The history at a node that a request names.
    pub(super) fn history_at(&self, node: NodeId) -> Result<History> {
        ensure!(node < self.history().nodes(), "that position is not in this game");
        Ok(self.history().at(node))
    }

    pub(super) fn is_person(&self, player: Side) -> bool {
        players::is_person(&self.seats[player])
    }

    pub(super) fn has_person(&self) -> bool {
        self.is_person(Side::Min) || self.is_person(Side::Max)
    }

    pub(super) fn is_persons_turn(&self) -> bool {
        self.history().to_move().is_some_and(|player| self.is_person(player))
    }

    pub(super) fn is_paused(&self) -> bool {
        self.pause != Pause::Off
    }

    /// Whether it holds nothing that anyone played or typed.
    pub(super) fn is_blank(&self) -> bool {
        self.history().nodes() == 1 && self.history().starting_stones().is_some()
    }

    /// How soon a machine should move.
    pub(super) fn due(&self) -> Option<Duration> {
        self.history().to_move().filter(|_| !self.is_persons_turn() && self.notice.is_none())?;
        let delay = self.pace.delay().saturating_sub(self.turn_began.elapsed());
        if self.stepping { Some(Duration::ZERO) } else { (!self.is_paused()).then_some(delay) }
    }

    /// Stops any machine's thinking, to be taken up again if it is still due. A person's clock runs on,
    /// except in a pause and before the first move.
    fn interrupt(&mut self) {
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
        self.interrupt();
    }

    /// Stands where a copy of the history does. Two machines would run straight on, so their game pauses.
    pub(super) fn turn_to(&mut self, history: History) {
        self.sheet.history = history;
        self.pause_if(!self.has_person());
        self.begin_turn();
    }

    pub(super) fn pause_if(&mut self, needed: bool) {
        if self.pause != Pause::ByHost {
            self.pause = if needed { Pause::Automatic } else { Pause::Off };
        }
    }

    pub(super) fn set_pause(&mut self, pause: Pause) {
        self.pause = pause;
        self.interrupt();
    }

    /// Makes a move where a copy of the history stands, in the name of the person of the mover's seat.
    pub(super) fn play(&mut self, history: History, played: Move) -> Result<()> {
        let is_present = history.present() == self.history().present();
        let mut history = self.sheet.signed(history, &self.seats);
        let player = history.play(played, Duration::ZERO)?.by;
        history.players[player] = name_of(&person(&self.names[player]));
        self.sheet.take_over(history, if is_present { self.clock.read() } else { Duration::ZERO })?;
        self.pause_if(!self.has_person());
        self.begin_turn();
        Ok(())
    }

    /// A guest loses a seat that goes to a machine.
    pub(super) fn seat(&mut self, side: Side, player: Arc<Player>) {
        if players::is_person(&player) {
            self.names[side] = player.name.clone();
        } else {
            self.invitations[side] = None;
        }
        self.seats[side] = player;
        let seats = [&self.seats.min, &self.seats.max];
        if !seats.iter().any(|player| is_absent(player)) {
            self.sheet
                .history
                .adapt_pie(seats.iter().any(|player| player.protocol() == Some(Protocol::Course)));
        }
        self.interrupt();
    }

    pub(super) fn rename(&mut self, side: Side, name: &str) {
        self.sheet.sign_nameless(side, name);
        self.seat(side, person(name));
    }

    pub(super) fn invite(&mut self, side: Side, secret: Secret) {
        (self.invitations[side], self.guest_seat) = (Some(secret), side);
    }

    pub(super) fn guests(&self) -> impl Iterator<Item = Secret> + use<> {
        self.invitations.min.into_iter().chain(self.invitations.max)
    }

    /// Holds the game until the host changes something.
    pub(super) fn stall(&mut self, notice: String) {
        self.interrupt();
        self.notice = Some(notice);
    }

    /// Ends its programs and its analysis, so that the games that were left behind cost nothing.
    pub(super) fn rest(&mut self) {
        self.round += 1;
        self.questions.stop();
        self.pause_if(self.is_paused() || !self.has_person());
        self.interrupt();
    }
}
