//! The one game loop.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use kalah::{Side, protocol::Protocol};

use super::{
    hints,
    history::History,
    record::{Pair, Record, Verdict},
    seat::{Context, Reply, Seat},
};
use crate::{
    player::Player,
    session::{Exit, Fault, Move, Options, Ply, Reason, Session},
};

/// Two seats and their history. Many threads may each play a game of their own.
///
/// Whatever a player does ends in a verdict. An error is the fault of the options or of the machine.
pub(crate) struct Game {
    /// A front end may take moves back here, or make a person's. The seats follow at the next step.
    pub history: History,
    /// How each program left, once the game has ended.
    pub exits: Pair<Exit>,
    options: Options,
    seats: Pair<Seat>,
}

/// What came of one step.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Moved,
    /// The mover is still thinking, or was cancelled.
    Thinking,
    /// A person is to move. Go on stepping now and then, since the other player may pass a limit meanwhile.
    Person,
    /// A program that was led through the game again chose another move after `at` plies. It can go on from there.
    Strayed {
        at: usize,
    },
    /// The history has a verdict, and both players are gone.
    Ended,
}

impl Game {
    /// A game between MIN and MAX. Nobody is started yet.
    pub(crate) fn new(options: &Options, players: [Arc<Player>; 2]) -> Result<Game> {
        let names = Pair::from_fn(|side| (&*players[side.index()]).into());
        Ok(Game::resume(History::new(options, names)?, options, players))
    }

    /// The history gives the board and the rules, and the options the rest.
    pub(crate) fn resume(history: History, options: &Options, players: [Arc<Player>; 2]) -> Game {
        let seats = Pair::from_fn(|side| Seat::new(players[side.index()].clone(), side));
        Game { history, exits: Pair::default(), options: options.clone(), seats }
    }

    /// Ends the run of the player that began with `side`, and gives its seat to `player`.
    pub(crate) fn replace(&mut self, side: Side, player: Arc<Player>) {
        self.seats[side] = Seat::new(player, side);
    }

    /// Has `session` play in the name of the player that begins with `side`.
    pub(crate) fn stand_in(&mut self, side: Side, session: Box<dyn Session>) {
        self.seats[side].stand_in = Some(session);
    }

    /// Stops the programs that are running, or lets them go on. Neither a hold nor steps during it count against them.
    pub(crate) fn hold(&mut self, is_held: bool) {
        Side::BOTH.into_iter().for_each(|side| self.seats[side].hold(is_held));
    }

    /// Makes the move of the person whose turn it is, or says why it is illegal.
    pub(crate) fn feed(&mut self, played: Move) -> Result<Ply> {
        self.history.play(played, Duration::ZERO)
    }

    /// Waits a moment for a program's move, or has a built-in opponent make one unless `cancel` is set meanwhile.
    pub(crate) fn step(&mut self, cancel: &Arc<AtomicBool>) -> Result<Step> {
        if self.history.to_move().is_some() {
            self.start()?;
        }
        let Some(mover) = self.history.to_move() else {
            self.finish()?;
            return Ok(Step::Ended);
        };
        self.seats[mover.other()].inform(&self.history);
        let reply = self.with_player(mover, |player, context| player.poll(context, cancel))?;
        let waiter_fault = match reply {
            Reply::Move(_) => None,
            _ => self.seats[mover.other()].fault()?,
        };
        let (player, fault) = match (reply, waiter_fault) {
            (_, Some(fault)) => (mover.other(), fault),
            (Reply::Fault(fault), _) => (mover, fault),
            (Reply::Move(ply), _) => {
                self.history.play(ply.played, ply.cpu)?;
                self.seats[mover].sign(&mut self.history);
                return Ok(Step::Moved);
            }
            (Reply::Pending, _) => return Ok(Step::Thinking),
            (Reply::Person, _) => return Ok(Step::Person),
            (Reply::Strayed { at }, _) => return Ok(Step::Strayed { at }),
        };
        self.forfeit(player, fault);
        self.finish()?;
        Ok(Step::Ended)
    }

    /// Plays a game without people to its end, and shows `watch` each ply. The record has no verdict if `cancel`
    /// broke the game off.
    pub(crate) fn play_out(
        &mut self,
        cancel: &Arc<AtomicBool>,
        mut watch: impl FnMut(&History),
    ) -> Result<Record> {
        while !cancel.load(Ordering::Relaxed) {
            match self.step(cancel)? {
                Step::Moved => watch(&self.history),
                Step::Thinking => {}
                Step::Ended | Step::Person | Step::Strayed { .. } => break,
            }
        }
        self.finish()?;
        Ok(self.history.record())
    }

    /// Ends both players' runs, whether or not the game is over, and waits until they are gone.
    pub(crate) fn finish(&mut self) -> Result<()> {
        for side in Side::BOTH {
            self.seats[side].inform(&self.history);
            self.seats[side].dismiss();
        }
        for side in Side::BOTH {
            let Some((exit, fault)) = self.seats[side].finish(&mut self.history)? else { continue };
            self.exits[side] = exit;
            let was_scored = self.history.verdict().is_some_and(|verdict| verdict.reason == Reason::Score);
            if let Some(fault) = fault.filter(|_| was_scored) {
                self.end_against(side, fault);
            }
        }
        Ok(())
    }

    /// Starts those who have yet to move, and ends the game if one cannot start. Each step does this first.
    pub(crate) fn start(&mut self) -> Result<()> {
        let has_course =
            Side::BOTH.iter().any(|&side| self.seats[side].player.protocol() == Some(Protocol::Course));
        self.history.adapt_pie(has_course);
        let mut absent = Pair::from_fn(|side| self.seats[side].player.absence());
        if absent.min.is_none() && absent.max.is_none() {
            for side in Side::BOTH {
                if self.with_player(side, Seat::seat_early)? {
                    self.seats[side].sign(&mut self.history);
                    absent[side] =
                        self.seats[side].fault()?.filter(|fault| fault.reason() == Reason::CannotStart);
                }
            }
        }
        match (absent.min, absent.max) {
            (Some(fault), None) => self.forfeit(Side::Min, fault),
            (None, Some(fault)) => self.forfeit(Side::Max, fault),
            (None, None) => {}
            (min, max) => {
                self.history.end_by(Verdict::by_forfeit(Pair { min, max }, &self.history.position()))
            }
        }
        Ok(())
    }

    fn with_player<T>(&mut self, side: Side, act: impl FnOnce(&mut Seat, &Context) -> T) -> T {
        let opponent = self.seats[side.other()].player.clone();
        let context =
            Context { history: &self.history, options: &self.options, opponent: opponent.command() };
        act(&mut self.seats[side], &context)
    }

    fn forfeit(&mut self, player: Side, fault: Fault) {
        self.seats[player].sign(&mut self.history);
        self.end_against(player, fault);
    }

    /// With a hint for the player's author.
    fn end_against(&mut self, player: Side, fault: Fault) {
        let (side, protocol) = (self.history.side_of(player), self.seats[player].player.protocol());
        let hint = protocol.and_then(|protocol| hints::hint(&self.history, protocol, side, &fault));
        let mut faults = Pair::default();
        faults[side] = Some(fault.with_hint(hint));
        self.history.end_by(Verdict::by_forfeit(faults, &self.history.position()));
    }
}
