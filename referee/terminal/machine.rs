//! A built-in opponent or a program in a game whose moves can be taken back.
//!
//! The protocol has no undo, so a player that knows too much is started anew: in the present position if it
//! reads `KALAH_POSITION`, and otherwise from the start, to be led through the same moves again.

use std::{
    sync::{Arc, OnceLock, atomic::AtomicBool},
    time::{Duration, Instant},
};

use anyhow::Result;
use kalah::{Position, Side};

use super::line::Line;
use crate::{
    process::Meter,
    seat::{Entrant, Fault, Options, Seat, Turn},
};

const PROBE_SILENCE_SECONDS: f64 = 0.5;
const PROBE_TIME: Duration = Duration::from_secs(5);
/// What a restarted program gets at least, since starting is itself charged.
const LEAST_BUDGET_SECONDS: f64 = 1.0;

/// An entrant, and what has been found out about it.
pub(crate) struct Contender {
    pub entrant: Entrant,
    reads_position: OnceLock<bool>,
}

impl Contender {
    pub(crate) fn new(entrant: Entrant) -> Arc<Contender> {
        let reads_position = if entrant.program().is_some() { OnceLock::new() } else { true.into() };
        Arc::new(Contender { entrant, reads_position })
    }

    pub(crate) fn is_known_to_read_position(&self) -> bool {
        self.reads_position.get() == Some(&true)
    }

    /// Whether it can begin in any position. The first call runs a program to find out.
    pub(crate) fn reads_position(&self, options: &Options) -> bool {
        *self.reads_position.get_or_init(|| self.moves_first_as_max(options).unwrap_or(false))
    }

    /// Hands it a position in which MAX has one legal move. A program that ignores that waits for MIN.
    fn moves_first_as_max(&self, options: &Options) -> Result<bool> {
        let bowls = options.start()?.bowls();
        let side: Vec<u32> = (0..=bowls).map(|bowl| u32::from(bowl == bowls / 2)).collect();
        let position = Position::new(&side.repeat(2), Side::Max)?;
        let options = Options {
            position: Some(position),
            silence: PROBE_SILENCE_SECONDS,
            logs: None,
            ..options.clone()
        };
        let (mut seat, began) = (Seat::start(&self.entrant, Side::Max, &options, None)?, Instant::now());
        loop {
            match seat.poll_move(&position)? {
                Turn::Pending if began.elapsed() < PROBE_TIME => {}
                turn => return Ok(matches!(turn, Turn::Move { .. })),
            }
        }
    }
}

#[derive(Clone)]
pub(crate) enum Answer {
    Move {
        bowl: usize,
        cpu: Duration,
    },
    Fault(Fault),
    /// Led through the game again, it chose another bowl after `at` moves. It can go on from there.
    Strayed {
        at: usize,
    },
    Cancelled,
}

pub(crate) struct Machine {
    contender: Arc<Contender>,
    side: Side,
    options: Options,
    sitting: Option<Sitting>,
}

/// One run of the player.
struct Sitting {
    seat: Seat,
    /// The position that it believes in.
    knows: Position,
    /// Its last move and where it was made, since it cannot be asked twice.
    last: Option<(Position, Answer)>,
}

impl Machine {
    /// It serves one start and one capture rule, and starts its player when first asked.
    pub(crate) fn new(contender: Arc<Contender>, side: Side, options: Options) -> Machine {
        Machine { contender, side, options, sitting: None }
    }

    /// Its move in the present position of `line`.
    pub(crate) fn choose(
        &mut self,
        line: &Line,
        opponent: &Entrant,
        cancel: &Arc<AtomicBool>,
    ) -> Result<Answer> {
        let present = line.position();
        if let Some((_, answer)) =
            self.sitting.iter().flat_map(|run| &run.last).find(|last| last.0 == present)
        {
            return Ok(answer.clone());
        }
        let sitting = match self.sitting.take().filter(|sitting| self.can_go_on(sitting, line)) {
            Some(sitting) => sitting,
            None => self.sit_down(line, opponent)?,
        };
        let sitting = self.sitting.insert(sitting);
        for (at, played) in line.standing().iter().enumerate().skip(sitting.moves_known(line).unwrap_or(0)) {
            if played.before.mover() != self.side {
                sitting.seat.tell(&played.before, played.bowl);
                sitting.knows = played.after;
                continue;
            }
            match sitting.ask(line, cancel)? {
                Answer::Move { bowl, .. } if bowl == played.bowl => {}
                Answer::Move { .. } => return Ok(Answer::Strayed { at }),
                other => return Ok(other),
            }
        }
        let answer = sitting.ask(line, cancel)?;
        if matches!(answer, Answer::Fault(_)) {
            self.sitting = None;
        }
        Ok(answer)
    }

    fn can_go_on(&self, sitting: &Sitting, line: &Line) -> bool {
        sitting.moves_known(line).is_some_and(|known| !self.should_skip_ahead(line, known))
    }

    /// Whether it would have to repeat moves of its own from `known` on, and can be spared that.
    fn should_skip_ahead(&self, line: &Line, known: usize) -> bool {
        line.standing()[known..].iter().any(|played| played.before.mover() == self.side)
            && self.contender.reads_position(&self.options)
    }

    fn sit_down(&self, line: &Line, opponent: &Entrant) -> Result<Sitting> {
        let mut options = Options { capture: line.capture(), ..self.options.clone() };
        options.stones = line.starting_stones().unwrap_or(options.stones);
        let mut knows = line.start();
        if self.should_skip_ahead(line, 0) {
            let own = line.standing().iter().filter(|played| played.before.mover() == self.side);
            let spent: f64 = own.map(|played| played.cpu.as_secs_f64()).sum();
            options.budget = (options.budget - spent).max(LEAST_BUDGET_SECONDS.min(options.budget));
            knows = line.position();
        }
        options.position = Some(knows);
        let seat = Seat::start(&self.contender.entrant, self.side, &options, Some(opponent))?;
        Ok(Sitting { seat, knows, last: None })
    }

    /// Ends the run after telling it the last moves. It gives the meter, and any limit that was passed late.
    pub(crate) fn finish(&mut self, line: &Line) -> Result<(Option<Meter>, Option<Fault>)> {
        let Some(mut sitting) = self.sitting.take() else { return Ok((None, None)) };
        let untold = sitting.moves_known(line).map_or(&[][..], |known| &line.standing()[known..]);
        for played in untold.iter().take_while(|played| played.before.mover() != self.side) {
            sitting.seat.tell(&played.before, played.bowl);
        }
        sitting.seat.finish()?;
        Ok((sitting.seat.meter(), sitting.seat.fault()?))
    }
}

impl Sitting {
    /// How many of the standing moves it has seen; none if it is on another path.
    fn moves_known(&self, line: &Line) -> Option<usize> {
        line.positions().take(line.standing().len() + 1).position(|position| position == self.knows)
    }

    fn ask(&mut self, line: &Line, cancel: &Arc<AtomicBool>) -> Result<Answer> {
        Ok(match self.seat.wait_move(&self.knows, cancel)? {
            Turn::Pending => Answer::Cancelled,
            Turn::Fault(fault) => Answer::Fault(fault),
            Turn::Move { bowl, cpu } => {
                self.last = Some((self.knows, Answer::Move { bowl, cpu }));
                self.knows = self.knows.play(bowl, line.capture())?;
                Answer::Move { bowl, cpu }
            }
        })
    }
}
