//! Starts a player, and finds out whether it takes a position.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use kalah::{Position, Side, protocol::Protocol};

use super::{
    engine::Engine,
    fault::{Cause, Fault},
    interface::{Absent, Answer, Person, Seating, Session},
    options::Options,
    ply::{Offer, Turn},
    program,
};
use crate::player::{Agent, Player};

const PROBE_SILENCE_SECONDS: f64 = 0.5;
const PROBE_TIME: Duration = Duration::from_secs(5);

impl Player {
    /// Why it cannot start, if that is known beforehand.
    pub(crate) fn absence(&self) -> Option<Fault> {
        self.status.reason().map(|why| Cause::CannotStart { why: why.to_owned() }.into())
    }

    /// A program that cannot start is no error, but a session with a [`Session::fault`].
    pub(crate) fn start(&self, seating: &Seating) -> Result<Box<dyn Session>> {
        Ok(match (self.absence(), &self.agent) {
            (Some(fault), _) => Box::new(Absent(fault)),
            (None, Agent::Human) => Box::new(Person),
            (None, &Agent::Builtin(opponent)) => Box::new(Engine::new(self, opponent, seating)),
            (None, Agent::Program(command)) => program::start(command, seating)?,
        })
    }

    /// Whether it can begin in any position. For a `course` program, the first call runs it to find out.
    pub(crate) fn takes_position(&self, options: &Options) -> bool {
        self.is_known_to_take_position()
            || self.protocol() == Some(Protocol::Course)
                && *self.took_position.get_or_init(|| self.moves_first_as_max(options).unwrap_or(false))
    }

    /// Hands it a position in which MAX has one legal move. A program that ignores that waits for MIN.
    fn moves_first_as_max(&self, options: &Options) -> Result<bool> {
        let bowls = options.start()?.bowls();
        let side: Vec<u32> = (0..=bowls).map(|bowl| u32::from(bowl == bowls / 2)).collect();
        let position = Position::new(&side.repeat(2), Side::Max)?;
        let options = &Options {
            position: Some(position),
            silence: PROBE_SILENCE_SECONDS,
            logs: None,
            pie: false,
            move_time: None,
            ..options.clone()
        };
        let mut seat =
            self.start(&Seating { side: Side::Max, began_as: Side::Max, options, opponent: None })?;
        let (turn, began) = (Turn { position, number: 1, offer: Offer::Usual }, Instant::now());
        loop {
            match seat.poll_move(&turn, &Arc::default())? {
                Answer::Pending if began.elapsed() < PROBE_TIME => {}
                answer => return Ok(matches!(answer, Answer::Move(_))),
            }
        }
    }
}
