//! The thread that makes the moves of one game's engines and programs.

use std::{
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Result, bail};
use kalah::Side;

use super::{
    game::Game,
    occupant::Occupant,
    table::{Table, locked},
};
use crate::{
    game::{self, History, Options, Step, record::Pair},
    seat::Reason,
};

/// How often a game with a program is stepped while a person thinks.
const BETWEEN_STEPS: Duration = Duration::from_millis(250);
/// After this long without a change, a game's engines give their memory back.
const IDLE: Duration = Duration::from_secs(60);

/// Held by the one built-in opponent that is thinking, however many games there are.
static ENGINE: Mutex<()> = Mutex::new(());

/// The game that is stepped. It follows the one that the pages share, so that no lock is held while a player thinks.
struct Playing {
    game: game::Game,
    seats: Pair<Occupant>,
    round: u64,
}

pub(crate) struct Driver {
    table: Arc<Table>,
    options: Options,
    playing: Option<Playing>,
}

impl Driver {
    pub(crate) fn new(table: Arc<Table>, options: Options) -> Driver {
        Driver { table, options, playing: None }
    }

    /// Returns when the game is closed.
    pub(crate) fn run(mut self) {
        let (table, mut has_looked) = (self.table.clone(), false);
        loop {
            let game = table.lock();
            if game.closed {
                return;
            }
            let is_program = |side: Side| matches!(game.seats[side], Occupant::Program(..));
            let runs_program = self.playing.is_some() && Side::BOTH.into_iter().any(is_program);
            let awaits_person = game.mover().is_some_and(|side| game.seats[side].is_person());
            let wait = match game.due() {
                Some((_, delay)) => delay,
                None if game.mover().is_none() && self.playing.is_some() => Duration::ZERO,
                None if runs_program && awaits_person && game.notice.is_none() => {
                    if has_looked {
                        BETWEEN_STEPS
                    } else {
                        Duration::ZERO
                    }
                }
                None => IDLE,
            };
            has_looked = wait.is_zero();
            if wait.is_zero() {
                self.step(game);
            } else if table.wait(game, wait) && wait == IDLE && !runs_program {
                self.playing = None;
            }
        }
    }

    fn step(&mut self, mut game: MutexGuard<Game>) {
        if game.due().is_some() {
            game.start_clock();
            self.table.announce(&game);
        }
        let (history, seats, round, stale) =
            (game.line.clone(), game.seats.clone(), game.round, game.stale.clone());
        drop(game);
        let stepped = self.follow(history, seats, round).and_then(|playing| playing.step(&stale));
        if matches!(stepped, Ok((Step::Ended, _)) | Err(_)) {
            self.playing = None;
        }
        if !matches!(stepped, Ok((Step::Person, _))) {
            self.table.change(|game| {
                if !stale.load(Ordering::Relaxed)
                    && let Err(error) = stepped.and_then(|(step, history)| accept(game, step, history))
                {
                    game.stall(format!("{error:#}."));
                }
            });
        }
    }

    fn follow(&mut self, history: History, seats: Pair<Occupant>, round: u64) -> Result<&mut Playing> {
        if let Some(mover) = history.to_move() {
            seats[mover].ensure_ready(&history, &self.options)?;
        }
        self.playing.take_if(|playing| playing.round != round);
        let playing = self.playing.get_or_insert_with(|| {
            // Otherwise every rematch would be the same game.
            let seed = self.options.seed.wrapping_add((self.table.id - 1) << 32).wrapping_add(round);
            let (options, contenders) =
                (Options { seed, ..self.options.clone() }, Side::BOTH.map(|side| seats[side].contender()));
            Playing {
                game: game::Game::resume(history.clone(), &options, contenders),
                seats: seats.clone(),
                round,
            }
        });
        for side in Side::BOTH.into_iter().filter(|&side| playing.seats[side].key() != seats[side].key()) {
            playing.game.replace(side, seats[side].contender());
        }
        (playing.game.history, playing.seats) = (history, seats);
        Ok(playing)
    }
}

impl Playing {
    fn step(&mut self, stale: &Arc<AtomicBool>) -> Result<(Step, History)> {
        let is_engine = |side: Side| matches!(self.seats[side], Occupant::Engine(_));
        let _alone = self.game.history.to_move().is_some_and(is_engine).then(|| locked(&ENGINE));
        loop {
            match self.game.step(stale)? {
                Step::Thinking if !stale.load(Ordering::Relaxed) => {}
                step => return Ok((step, self.game.history.clone())),
            }
        }
    }
}

fn accept(game: &mut Game, step: Step, history: History) -> Result<()> {
    match step {
        Step::Moved(ply) => {
            game.line.players = history.players;
            game.play(ply.played, ply.cpu)?;
        }
        Step::Ended => {
            if let Some(verdict) = history.verdict().filter(|verdict| verdict.reason == Reason::CannotStart) {
                bail!("{}", verdict.detail);
            }
            game.line = history;
            game.begin_turn();
        }
        Step::Strayed { at } => bail!(
            "{} can only play from the start, and this time it chose differently at move {}. Play on from \
             before that move, or give its seat to another player",
            game.seats[history.standing()[at].by].label(),
            at + 1
        ),
        Step::Thinking | Step::Person => {}
    }
    Ok(())
}
