//! A player that can be seated any number of times.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use anyhow::Result;
use kalah::{Position, Side, protocol::Protocol};

use super::{
    engine::Engine,
    entrant::{Entrant, Kind},
    fault::{Fault, Reason},
    interface::{Absent, Answer, Person, Seat, Seating},
    options::Options,
    participant::Participant,
    ply::{Offer, Turn},
    program,
};
use crate::submission::Program;

const PROBE_SILENCE_SECONDS: f64 = 0.5;
const PROBE_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Contender {
    pub participant: Participant,
    source: Source,
    takes_position: OnceLock<bool>,
}

enum Source {
    Named(Kind),
    Custom(Box<NewSeat>),
    Absent(Fault),
}

type NewSeat = dyn Fn(&Seating) -> Box<dyn Seat> + Send + Sync;

impl Contender {
    pub(crate) fn new(entrant: &Entrant) -> Arc<Contender> {
        Contender::of(entrant.into(), Source::Named(entrant.kind.clone()))
    }

    /// A player of the referee's own. Any position may be put to the seats that `new_seat` makes.
    pub(crate) fn custom<S: Seat + 'static>(
        participant: Participant,
        new_seat: impl Fn(&Seating) -> S + Send + Sync + 'static,
    ) -> Arc<Contender> {
        Contender::of(participant, Source::Custom(Box::new(move |seating| Box::new(new_seat(seating)))))
    }

    /// A player that is known to be unable to start. `why` follows its name in the verdict.
    pub(crate) fn absent(participant: Participant, why: &str) -> Arc<Contender> {
        Contender::of(participant, Source::Absent(Fault::new(Reason::CannotStart, why)))
    }

    fn of(participant: Participant, source: Source) -> Arc<Contender> {
        let mut contender = Contender { participant, source, takes_position: OnceLock::new() };
        if contender.protocol() != Some(Protocol::Course) {
            contender.takes_position = (!contender.keeps_board()).into();
        }
        Arc::new(contender)
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        match &self.source {
            Source::Named(Kind::Program(program)) => Some(program),
            _ => None,
        }
    }

    pub(crate) fn protocol(&self) -> Option<Protocol> {
        self.program().map(|program| program.protocol)
    }

    /// Why it cannot start, if that is known beforehand.
    pub(crate) fn absence(&self) -> Option<&Fault> {
        match &self.source {
            Source::Absent(fault) => Some(fault),
            _ => None,
        }
    }

    /// Whether it follows the game on a board of its own, so that it must hear every move and can take none back.
    pub(crate) fn keeps_board(&self) -> bool {
        self.protocol().is_some_and(|protocol| !protocol.takes_any_position())
    }

    /// A program that cannot start is no error, but a seat with a [`Seat::fault`].
    pub(crate) fn seat(&self, seating: &Seating) -> Result<Box<dyn Seat>> {
        Ok(match &self.source {
            Source::Named(Kind::Human) => Box::new(Person),
            Source::Named(Kind::Builtin(opponent)) => {
                let seed = seating.options.seed.wrapping_mul(2).wrapping_add(seating.began_as.index() as u64);
                Box::new(Engine::new(*opponent, seating.options.capture, seed, 0))
            }
            Source::Named(Kind::Program(program)) => program::seat(program, seating)?,
            Source::Custom(new_seat) => new_seat(seating),
            Source::Absent(fault) => Box::new(Absent(fault.clone())),
        })
    }

    pub(crate) fn is_known_to_take_position(&self) -> bool {
        self.takes_position.get() == Some(&true)
    }

    /// Whether it can begin in any position. For a `course` program, the first call runs it to find out.
    pub(crate) fn takes_position(&self, options: &Options) -> bool {
        *self.takes_position.get_or_init(|| self.moves_first_as_max(options).unwrap_or(false))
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
            self.seat(&Seating { side: Side::Max, began_as: Side::Max, options, opponent: None })?;
        let (turn, began) = (Turn { position, number: 1, offer: Offer::Usual }, Instant::now());
        loop {
            match seat.poll_move(&turn, &Arc::default())? {
                Answer::Pending if began.elapsed() < PROBE_TIME => {}
                answer => return Ok(matches!(answer, Answer::Move(_))),
            }
        }
    }
}
