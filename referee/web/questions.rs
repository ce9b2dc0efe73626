//! What is known and what is asked about one game's positions.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use kalah::{Position, Solution};
use serde::Serialize;

use crate::{game::History, session::Offer};

/// How hard the solver tries. Less effort goes first, and interrupts more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// For a position of which nothing is known yet.
    First,
    Usual,
    Longer,
}

impl Effort {
    pub(super) fn cpu(self) -> Duration {
        Duration::from_millis(match self {
            Effort::First => 200,
            Effort::Usual => 5000,
            Effort::Longer => 30_000,
        })
    }
}

#[derive(Clone)]
pub(super) struct Job {
    pub position: Position,
    pub effort: Effort,
    pub cancel: Arc<AtomicBool>,
}

/// How many of the positions that are asked about have no value yet, and how many have only an estimate.
#[derive(Serialize)]
pub(super) struct Progress {
    unvalued: usize,
    unproven: usize,
    /// The CPU that the latter may still take.
    seconds: u64,
}

#[derive(Default)]
pub(super) struct Questions {
    known: HashMap<Position, (Solution, Effort)>,
    /// Each position at most once, the latest first. It stays until it is proven or has had its effort.
    asked: VecDeque<(Position, Effort)>,
    current: Option<Job>,
}

impl Questions {
    pub(super) fn solution(&self, position: &Position) -> Option<&Solution> {
        self.known.get(position).map(|(solution, _)| solution)
    }

    pub(super) fn is_asked(&self, position: &Position) -> bool {
        self.asked.iter().any(|(own, _)| own == position)
    }

    pub(super) fn progress(&self) -> Progress {
        let estimated = || self.asked.iter().filter(|(position, _)| self.known.contains_key(position));
        let (unproven, seconds) =
            (estimated().count(), estimated().map(|(_, effort)| effort.cpu().as_secs()).sum());
        Progress { unvalued: self.asked.len() - unproven, unproven, seconds }
    }

    /// Puts a position first in line, unless it is proven or has had more effort already.
    pub(super) fn ask(&mut self, position: Position, longer: bool) {
        let effort = if longer { Effort::Longer } else { Effort::Usual };
        let is_settled = |(solution, spent): &(Solution, Effort)| is_proven(solution) || *spent > effort;
        if !position.is_over() && !self.known.get(&position).is_some_and(is_settled) {
            let at = self.asked.iter().position(|(own, _)| *own == position);
            let earlier = at.and_then(|at| self.asked.remove(at));
            self.asked.push_front((position, earlier.map_or(effort, |(_, wanted)| wanted.max(effort))));
        }
    }

    /// The question whose turn it is, and the effort that it gets now.
    pub(super) fn next(&self) -> Option<(Position, Effort)> {
        let due = |&(position, wanted): &(Position, Effort)| {
            (position, if self.known.contains_key(&position) { wanted } else { Effort::First })
        };
        self.asked.iter().map(due).min_by_key(|(_, effort)| *effort)
    }

    pub(super) fn begin(&mut self) -> Option<Job> {
        self.current = self.next().map(|(position, effort)| Job { position, effort, cancel: Arc::default() });
        self.current.clone()
    }

    pub(super) fn learn(&mut self, Job { position, effort, .. }: Job, solution: Solution) {
        self.asked.retain(|&(own, wanted)| own != position || (wanted > effort && !is_proven(&solution)));
        self.known.insert(position, (solution, effort));
        self.current = None;
    }

    /// Breaks off work that takes more effort than this. It stays in line, and the solver keeps what it has found.
    pub(super) fn give_way_to(&mut self, effort: Effort) {
        self.cancel_if(|job| job.effort > effort);
    }

    pub(super) fn stop(&mut self) {
        self.asked.clear();
        self.cancel_if(|_| true);
    }

    fn cancel_if(&mut self, should: impl FnOnce(&mut Job) -> bool) {
        if let Some(job) = self.current.take_if(should) {
            job.cancel.store(true, Ordering::Relaxed);
        }
    }
}

/// The positions whose values give that of the one after `at` plies: itself, or under the pie rule the first moves'
/// results.
pub(super) fn to_solve(history: &History, at: usize) -> Vec<Position> {
    let turn = history.turn_at(at);
    let open = |bowl| turn.position.play_pie_opening(bowl, history.capture()).ok();
    match turn.offer {
        Offer::Opening => turn.position.legal_moves().into_iter().filter_map(open).collect(),
        _ => vec![turn.position],
    }
}

fn is_proven(solution: &Solution) -> bool {
    solution.moves.iter().all(|(_, worth)| worth.is_exact())
}
