//! The thread that steps one room's game. It works on a copy, so that no lock is held while a player thinks.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Result, bail};
use kalah::Side;

use super::{
    players::{ensure_ready, label, name_of},
    room::Room,
    shared::{SharedRoom, locked},
};
use crate::{
    game::{Game, History, Options, Step, record::Pair},
    player::{Category, Player},
    session::Reason,
};

/// How often a program's limits are checked while a person thinks.
const BETWEEN_STEPS: Duration = Duration::from_millis(250);
/// After this long without a change, a game's engines give their memory back.
const IDLE: Duration = Duration::from_secs(60);

/// Held by the one built-in opponent that is thinking, however many games there are.
static ENGINE: Mutex<()> = Mutex::new(());

/// What the driver needs of the room.
struct Snapshot {
    history: History,
    seats: Pair<Arc<Player>>,
    round: u64,
    budget: Option<f64>,
    /// How soon a machine should move.
    due: Option<Duration>,
    awaits_person: bool,
    /// Whether programs must stand still.
    is_held: bool,
    stale: Arc<AtomicBool>,
    version: u64,
}

/// Returns when the room is closed.
pub(super) fn run(shared: &SharedRoom, options: &Options) {
    let (mut game, mut before) = (None::<Game>, None::<Snapshot>);
    while let Some(now) = Snapshot::of(shared) {
        if let Some(before) = &before {
            now.catch_up(&mut game, before);
        }
        let has_program = game.is_some() && now.has_program();
        let has_ended = game.is_some() && now.history.to_move().is_none();
        if now.due == Some(Duration::ZERO) || has_ended {
            take_turn(&mut game, &now, shared, options);
        } else if now.awaits_person && has_program {
            take_turn(&mut game, &now, shared, options);
            shared.wait(now.version, BETWEEN_STEPS);
        } else if !shared.wait(now.version, now.due.unwrap_or(IDLE)) && now.due.is_none() && !has_program {
            game = None;
        }
        before = Some(now);
    }
}

fn take_turn(game: &mut Option<Game>, now: &Snapshot, shared: &SharedRoom, options: &Options) {
    let counts = || !now.stale.load(Ordering::Relaxed);
    if now.due.is_some() {
        shared.change(|room| counts().then(|| room.clock.start()));
    }
    // Otherwise every rematch would be the same game.
    let seed = options.seed.wrapping_add((shared.id - 1) << 32).wrapping_add(now.round);
    let stepped =
        now.step(game, &Options { seed, budget: now.budget.unwrap_or(options.budget), ..options.clone() });
    match stepped {
        Ok((Step::Person, _)) => return,
        Ok((Step::Ended, _)) | Err(_) => *game = None,
        Ok(_) => {}
    }
    shared.change(|room| {
        if counts()
            && let Err(error) = stepped.and_then(|(step, history)| accept(room, step, history))
        {
            room.stall(format!("{error:#}."));
        }
    });
}

impl Snapshot {
    fn of(shared: &SharedRoom) -> Option<Snapshot> {
        let room = shared.lock();
        (!room.closed).then(|| Snapshot {
            history: room.sheet.signed(room.history().clone(), &room.seats),
            budget: room.sheet.budget(),
            seats: room.seats.clone(),
            round: room.round,
            due: room.due(),
            awaits_person: room.is_persons_turn() && room.notice.is_none() && !room.is_paused(),
            is_held: room.is_paused() && !room.stepping && room.history().to_move().is_some(),
            stale: room.stale.clone(),
            version: shared.version(),
        })
    }

    fn kind(&self, player: Side) -> Category {
        name_of(&self.seats[player]).kind
    }

    fn has_program(&self) -> bool {
        Side::BOTH.iter().any(|&side| self.kind(side) == Category::Program)
    }

    /// Ends the runs of those who have left, and holds or releases the others.
    fn catch_up(&self, game: &mut Option<Game>, before: &Snapshot) {
        game.take_if(|_| self.round != before.round);
        let Some(game) = game else { return };
        for side in
            Side::BOTH.into_iter().filter(|&side| !Arc::ptr_eq(&self.seats[side], &before.seats[side]))
        {
            game.replace(side, self.seats[side].clone());
        }
        if self.is_held != before.is_held {
            game.hold(self.is_held);
        }
    }

    fn step(&self, game: &mut Option<Game>, options: &Options) -> Result<(Step, History)> {
        let mover = self.history.to_move();
        for player in mover.into_iter().flat_map(|mover| [mover, mover.other()]) {
            ensure_ready(&self.seats[player], &self.history, options)?;
        }
        let players = Side::BOTH.map(|side| self.seats[side].clone());
        let game = game.get_or_insert_with(|| Game::resume(self.history.clone(), options, players));
        game.history = self.history.clone();
        // Of a loaded game's limits only the budget is taken up, so that no file can switch the sandbox off.
        if mover.is_some() && self.has_program() {
            game.history.limits = Some(options.into());
        }
        let _alone = mover.filter(|&mover| self.kind(mover) == Category::Builtin).map(|_| locked(&ENGINE));
        loop {
            match game.step(&self.stale)? {
                Step::Thinking if !self.stale.load(Ordering::Relaxed) => {}
                step => return Ok((step, game.history.clone())),
            }
        }
    }
}

fn accept(room: &mut Room, step: Step, history: History) -> Result<()> {
    match step {
        Step::Moved => room.sheet.take_over(history, room.clock.read())?,
        Step::Ended => match history.verdict() {
            // Nobody has won a game that could not begin.
            Some(verdict) if verdict.reason == Reason::CannotStart => bail!("{}", verdict.words()),
            _ => room.sheet.take_over(history, Duration::ZERO)?,
        },
        Step::Strayed { at } => bail!(
            "{} can only play from the start, and this time it chose differently at move {}. Play on from \
             before that move, or give its seat to another player",
            label(&name_of(&room.seats[history.standing()[at].by])),
            history.turn_at(at).number
        ),
        Step::Thinking | Step::Person => return Ok(()),
    }
    room.begin_turn();
    Ok(())
}
