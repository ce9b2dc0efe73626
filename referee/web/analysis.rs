//! Hints and values. One thread with one solver serves all games in turn, which caps the work.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::Receiver,
    },
    time::Duration,
};

use kalah::{Capture, Position, Query, Settings, Solution, Solver};

use super::{lobby::Lobby, table::Table};

/// A first answer comes at once; what it leaves unproven goes to the back of the line for the usual time.
const FIRST_CPU: Duration = Duration::from_millis(200);
const USUAL_CPU: Duration = Duration::from_secs(5);
const LONGER_CPU: Duration = Duration::from_secs(30);
/// After this long without work, the solver gives its memory back.
const IDLE: Duration = Duration::from_secs(600);

/// What is known and what is asked about one game's positions.
#[derive(Default)]
pub(crate) struct Study {
    known: HashMap<Position, Solution>,
    /// Each position at most once.
    asked: VecDeque<(Position, Duration)>,
    /// The position under way, and the flag that ends the work on it.
    current: Option<(Position, Arc<AtomicBool>)>,
}

impl Study {
    pub(crate) fn solution(&self, position: &Position) -> Option<&Solution> {
        self.known.get(position)
    }

    pub(crate) fn pending(&self) -> impl Iterator<Item = Position> {
        self.current.iter().map(|job| job.0).chain(self.asked.iter().map(|job| job.0))
    }

    /// Puts a position first in line, unless there is nothing more to learn about it.
    pub(crate) fn ask(&mut self, position: Position, longer: bool) {
        let settled = self.known.get(&position).is_some_and(|solution| !longer || is_proven(solution));
        if !settled && self.current.as_ref().is_none_or(|job| job.0 != position) {
            self.asked.retain(|job| job.0 != position);
            self.asked.push_front((position, if longer { LONGER_CPU } else { FIRST_CPU }));
        }
    }

    pub(crate) fn stop(&mut self) {
        self.asked.clear();
        self.cancel_current();
    }

    pub(crate) fn forget(&mut self) {
        self.keep_only(HashSet::new());
    }

    pub(crate) fn keep_only(&mut self, positions: HashSet<Position>) {
        self.known.retain(|position, _| positions.contains(position));
        self.asked.retain(|job| positions.contains(&job.0));
        if self.current.as_ref().is_some_and(|job| !positions.contains(&job.0)) {
            self.cancel_current();
        }
    }

    fn learn(&mut self, position: Position, solution: Solution, budget: Duration) {
        self.current = None;
        if budget == FIRST_CPU && !is_proven(&solution) {
            self.asked.push_back((position, USUAL_CPU));
        }
        self.known.insert(position, solution);
    }

    fn cancel_current(&mut self) {
        if let Some((_, cancel)) = self.current.take() {
            cancel.store(true, Ordering::Relaxed);
        }
    }
}

fn is_proven(solution: &Solution) -> bool {
    solution.moves.iter().all(|(_, worth)| worth.is_exact())
}

/// Works for as long as the server runs, and sleeps until `woken` when nothing is asked.
pub(crate) fn run(lobby: &Lobby, woken: &Receiver<()>) {
    let mut solver = None;
    loop {
        let worked = lobby.tables().iter().filter(|table| answer_one(table, &mut solver)).count();
        if worked == 0 && woken.recv_timeout(IDLE).is_err() {
            solver = None;
        }
    }
}

fn answer_one(table: &Table, solver: &mut Option<(Capture, Solver)>) -> bool {
    let (mut settings, mut query, cancel) =
        (Settings::default(), Query::default(), Arc::<AtomicBool>::default());
    let (position, budget) = {
        let mut game = table.lock();
        let Some((position, budget)) = game.study.asked.pop_front() else { return false };
        game.study.current = Some((position, cancel.clone()));
        settings.capture = game.line.capture();
        (query.all_moves, query.budget, query.cancel) = (true, Some(budget), Some(cancel.clone()));
        (position, budget)
    };
    let kept = solver.take().filter(|(capture, _)| *capture == settings.capture);
    let ready = kept.map_or_else(|| Solver::new(&settings).map(|new| (settings.capture, new)), Ok);
    let solution = ready.map(|ready| solver.insert(ready).1.solve(&position, &query));
    table.change(|game| match solution {
        _ if cancel.load(Ordering::Relaxed) => {}
        Ok(solution) => game.study.learn(position, solution, budget),
        Err(error) => {
            game.study.stop();
            game.stall(format!("The solver failed: {error}."));
        }
    });
    true
}
