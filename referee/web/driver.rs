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
    game::{Options, record::Pair},
    terminal::{Answer, Contender, Line, Machine},
};

/// After this long without a change, a game's engines give their memory back.
const IDLE: Duration = Duration::from_secs(60);

/// Held by the one built-in opponent that is thinking, however many games there are.
static ENGINE: Mutex<()> = Mutex::new(());

struct Seated {
    machine: Machine,
    occupant: Occupant,
    round: u64,
}

pub(crate) struct Driver {
    table: Arc<Table>,
    options: Options,
    seated: Pair<Option<Seated>>,
}

impl Driver {
    pub(crate) fn new(table: Arc<Table>, options: Options) -> Driver {
        Driver { table, options, seated: Pair::default() }
    }

    /// Returns when the game is closed.
    pub(crate) fn run(mut self) {
        let table = self.table.clone();
        let mut idle = false;
        loop {
            let game = table.lock();
            if game.closed {
                return;
            } else if let Some(side) = Side::BOTH.into_iter().find(|&side| self.must_leave(side, &game, idle))
            {
                self.see_out(side, game);
                continue;
            }
            idle = match game.due() {
                Some((side, Duration::ZERO)) => {
                    self.take_turn(side, game);
                    false
                }
                due => table.wait(game, due.map_or(IDLE, |(_, delay)| delay)) && due.is_none(),
            };
        }
    }

    /// Ends a player's run. After a whole game, the last reading may be the first to show a limit passed.
    fn see_out(&mut self, side: Side, game: MutexGuard<Game>) {
        let (line, stale) = (game.line.clone(), game.stale.clone());
        let played_out = line.position().is_over() && self.is_current(side, &game);
        drop(game);
        let leaving = self.seated[side].take().filter(|_| played_out);
        if let Some(fault) = leaving.and_then(|mut seated| seated.machine.finish(&line).ok()?.1) {
            self.table.change(|game| (!stale.load(Ordering::Relaxed)).then(|| game.forfeit(side, &fault)));
        }
    }

    fn take_turn(&mut self, side: Side, mut game: MutexGuard<Game>) {
        game.start_clock();
        self.table.announce(&game);
        let (line, seats, round, stale) =
            (game.line.clone(), game.seats.clone(), game.round, game.stale.clone());
        drop(game);
        let answer = self.think(side, &line, &seats, round, &stale);
        self.table.change(|game| {
            if !stale.load(Ordering::Relaxed)
                && let Err(error) = answer.and_then(|answer| accept(game, side, answer))
            {
                game.stall(format!("{error:#}."));
            }
        });
    }

    fn is_current(&self, side: Side, game: &Game) -> bool {
        let same =
            |seated: &Seated| seated.round == game.round && seated.occupant.key() == game.seats[side].key();
        self.seated[side].as_ref().is_some_and(same)
    }

    fn must_leave(&self, side: Side, game: &Game, idle: bool) -> bool {
        self.seated[side].as_ref().is_some_and(|seated| {
            let rests = idle && matches!(seated.occupant, Occupant::Engine(_));
            rests || game.mover().is_none() || !self.is_current(side, game)
        })
    }

    fn think(
        &mut self,
        side: Side,
        line: &Line,
        seats: &Pair<Occupant>,
        round: u64,
        stale: &Arc<AtomicBool>,
    ) -> Result<Answer> {
        let occupant = &seats[side];
        let contender = match occupant {
            Occupant::Absent(name) => bail!("{name} is not on this server; give its seat to another player"),
            Occupant::Program(_, program) => program.clone(),
            _ => Contender::new(occupant.entrant()),
        };
        if line.starting_stones().is_none() && !contender.reads_position(&self.options) {
            bail!("{} can only play from the start; give its seat to another player", occupant.label());
        }
        let seated = self.seated[side].get_or_insert_with(|| {
            // Otherwise every rematch would be the same game.
            let seed = self.options.seed.wrapping_add((self.table.id - 1) << 32).wrapping_add(round);
            let machine = Machine::new(contender, side, Options { seed, ..self.options.clone() });
            Seated { machine, occupant: occupant.clone(), round }
        });
        let _alone = matches!(occupant, Occupant::Engine(_)).then(|| locked(&ENGINE));
        seated.machine.choose(line, &seats[side.other()].entrant(), stale)
    }
}

fn accept(game: &mut Game, side: Side, answer: Answer) -> Result<()> {
    match answer {
        Answer::Move { bowl, cpu } => game.sow(bowl, cpu)?,
        Answer::Fault(fault) => game.forfeit(side, &fault),
        Answer::Strayed { at } => bail!(
            "{} can only play from the start, and this time it chose differently at move {}. Play on from \
             before that move, or give its seat to another player",
            game.seats[side].label(),
            at + 1
        ),
        Answer::Cancelled => {}
    }
    Ok(())
}
