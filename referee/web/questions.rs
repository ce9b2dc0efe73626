//! What is known and what is asked about one game's positions.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use kalah::{Position, Solution};

/// A first answer comes at once; what it leaves unproven goes to the back of the line for the usual time.
const FIRST_CPU: Duration = Duration::from_millis(200);
const USUAL_CPU: Duration = Duration::from_secs(5);
const LONGER_CPU: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Questions {
    known: HashMap<Position, Solution>,
    /// Each position at most once.
    asked: VecDeque<(Position, Duration)>,
    /// The position under way, and the flag that ends the work on it.
    current: Option<(Position, Arc<AtomicBool>)>,
}

impl Questions {
    pub(super) fn solution(&self, position: &Position) -> Option<&Solution> {
        self.known.get(position)
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = Position> {
        self.current.iter().map(|job| job.0).chain(self.asked.iter().map(|job| job.0))
    }

    /// Puts a position first in line, unless there is nothing more to learn about it.
    pub(super) fn ask(&mut self, position: Position, longer: bool) {
        let settled = self.known.get(&position).is_some_and(|solution| !longer || is_proven(solution));
        if !settled && self.current.as_ref().is_none_or(|job| job.0 != position) {
            self.asked.retain(|job| job.0 != position);
            self.asked.push_front((position, if longer { LONGER_CPU } else { FIRST_CPU }));
        }
    }

    pub(super) fn stop(&mut self) {
        self.asked.clear();
        self.cancel_current();
    }

    pub(super) fn forget(&mut self) {
        self.keep_only(HashSet::new());
    }

    pub(super) fn keep_only(&mut self, positions: HashSet<Position>) {
        self.known.retain(|position, _| positions.contains(position));
        self.asked.retain(|job| positions.contains(&job.0));
        if self.current.as_ref().is_some_and(|job| !positions.contains(&job.0)) {
            self.cancel_current();
        }
    }

    /// Takes the next question, its CPU and the flag that cancels it.
    pub(super) fn begin(&mut self) -> Option<(Position, Duration, Arc<AtomicBool>)> {
        let (position, budget) = self.asked.pop_front()?;
        Some((position, budget, self.current.insert((position, Arc::default())).1.clone()))
    }

    pub(super) fn learn(&mut self, position: Position, solution: Solution, budget: Duration) {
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
