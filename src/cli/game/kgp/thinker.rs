//! Improves the moves of the open states, in slices of time that grow. The state that has had least goes first.
//!
//! The engine keeps its transposition tables, so each slice soon gets back to where the last one ended.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use kalah::{
    Player, Position, Settings, Style,
    protocol::{Hole, kgp::Client},
};

use super::Output;
use crate::cli::{
    game::contestant::thinking_time,
    options::{LONGEST_BUDGET, starting_error},
    process_cpu,
};

const FIRST_SLICE: Duration = Duration::from_millis(20);
/// A state that is proven won gets this much in all, in case the referee counts the margin.
const TIME_FOR_MARGIN: Duration = Duration::from_millis(300);
/// Under `--budget`, a state gets the time left divided by this.
const STATES_AHEAD: u32 = 12;
/// The server go-kgp starts to listen for a state's moves only after it has sent the state. It loses an answer
/// that comes sooner, and plays at random. So the last answer is never sent before this time.
const EARLIEST_YIELD: Duration = Duration::from_millis(30);

pub(super) enum Request {
    /// `hole` has been sent. There is no position if the engine cannot search the board.
    Open {
        id: Option<u64>,
        hole: Hole,
        position: Option<Position>,
    },
    Stop(Option<u64>),
    Quit,
}

struct State {
    id: Option<u64>,
    opened: Instant,
    hole: Hole,
    /// None once `hole` is final.
    position: Option<Position>,
    /// The depth of the search that chose `hole`.
    depth: u32,
    is_won: bool,
    used: Duration,
    allowed: Duration,
}

pub(super) struct Thinker {
    settings: Settings,
    /// For the whole connection.
    budget: Option<Duration>,
    player: Option<Player>,
    interrupt: Arc<AtomicBool>,
    states: Vec<State>,
}

impl Thinker {
    pub(super) fn new(
        mut settings: Settings,
        budget: Option<Duration>,
        interrupt: Arc<AtomicBool>,
    ) -> Thinker {
        // States may belong to any games, so there is no one opponent to model and no one game to pace.
        (settings.style, settings.budget) = (Style::Perfect, Duration::from_secs_f64(LONGEST_BUDGET));
        // Erlangen's server ends a game once a kalah passes half.
        settings.to_win = true;
        Thinker { settings, budget, player: None, interrupt, states: Vec::new() }
    }

    /// Runs until it is told to quit.
    pub(super) fn run(&mut self, requests: &Receiver<Request>, output: &Output) -> Result<()> {
        self.states.clear();
        loop {
            self.interrupt.store(false, Ordering::SeqCst);
            match requests.recv_timeout(self.idle_time()) {
                Ok(Request::Open { id, hole, position }) => self.open(id, hole, position),
                Ok(Request::Stop(id)) => self.states.retain(|state| state.id != id),
                Ok(Request::Quit) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {
                    self.yield_final_moves(output);
                    self.think(output)?;
                }
            }
        }
    }

    /// How long there is nothing to do.
    fn idle_time(&self) -> Duration {
        let idle = |state: &State| match state.position {
            Some(_) => Duration::ZERO,
            None => EARLIEST_YIELD.saturating_sub(state.opened.elapsed()),
        };
        self.states.iter().map(idle).min().unwrap_or(Duration::MAX)
    }

    fn open(&mut self, id: Option<u64>, hole: Hole, position: Option<Position>) {
        let by_move_time = self.settings.move_time.map(|limit| thinking_time(limit, Duration::ZERO));
        let by_budget = self.budget.map(|budget| thinking_time(budget, process_cpu()) / STATES_AHEAD);
        let allowed = by_move_time.into_iter().chain(by_budget).min().unwrap_or(self.settings.budget);
        self.states.retain(|state| state.id != id);
        let (opened, used) = (Instant::now(), Duration::ZERO);
        self.states.push(State { id, opened, hole, position, depth: 0, is_won: false, used, allowed });
    }

    fn yield_final_moves(&mut self, output: &Output) {
        let is_due = |state: &mut State| state.position.is_none() && state.opened.elapsed() >= EARLIEST_YIELD;
        for state in self.states.extract_if(.., is_due) {
            output.send(state.id, Client::Move(state.hole));
            output.send(state.id, Client::Yield);
        }
    }

    /// Gives one slice to the unfinished state that has had least.
    fn think(&mut self, output: &Output) -> Result<()> {
        let unfinished = self.states.iter_mut().filter_map(|state| Some((state.position?, state)));
        let Some((position, state)) = unfinished.min_by_key(|(_, state)| state.used) else { return Ok(()) };
        let cpu_before = process_cpu();
        let player = match &mut self.player {
            Some(player) => player,
            None => self.player.insert(Player::new(&self.settings, &position).map_err(starting_error)?),
        };
        let slice = (state.used / 2).max(FIRST_SLICE).min(state.allowed - state.used);
        player.set_cancel(self.interrupt.clone());
        player.set_move_time(Some(slice));
        let choice = player.choose(&position)?;
        let spent = process_cpu() - cpu_before;
        state.used += spent;
        let is_proven = choice.depth == 0;
        // A search that ends early by itself has seen the end of the game, or has the depth that was asked for.
        let is_final = is_proven || spent < slice / 2 && !self.interrupt.load(Ordering::SeqCst);
        let is_won = choice.worth.lower > 0;
        if is_proven || (is_won, choice.depth) >= (state.is_won, state.depth) {
            (state.hole, state.depth, state.is_won) =
                (Hole::of_bowl(&position, choice.bowl), choice.depth, is_won);
            output.send(state.id, Client::Move(state.hole));
        }
        if is_final
            || state.is_won && state.used >= TIME_FOR_MARGIN
            || state.used + FIRST_SLICE / 10 >= state.allowed
        {
            state.position = None;
        }
        Ok(())
    }
}
