//! Answers questions about positions.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::{EngineError, Settings};
use crate::{
    book::Oracle,
    rules::{Board, Bowl, Position},
    search::{
        depth_limited::{Estimate, Limits, MAX_DEPTH},
        proof::{Bounds, Checkpoint, CheckpointError, Progress, Watcher},
    },
    system::{clock::Deadline, vector::Level},
};

/// A proof is not begun if it is likely to need this many times the CPU allowed.
const HOPELESS: f64 = 100.0;

/// What is asked of [`Solver::solve`]. Start from `Query::default()` and set fields.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Query {
    /// Whether to value every legal move, not only the best.
    pub all_moves: bool,
    /// Whether to follow the best moves on, as far as they are proven.
    pub line: bool,
    /// The CPU that this one call may use; what is not proven by then is estimated.
    pub budget: Option<Duration>,
    /// Set from another thread to end the call at once with what it has.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Called now and then during a proof.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// The mover's final margin under perfect play, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worth {
    /// The margin if proven, and otherwise an estimate between the bounds.
    pub value: i32,
    /// The margin is proven to be at least this.
    pub lower: i32,
    /// The margin is proven to be at most this.
    pub upper: i32,
}

impl Worth {
    /// Whether the value is proven.
    pub fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    pub(super) fn proven(lead: i32, bounds: Bounds) -> Worth {
        Worth { value: lead + bounds.lower, lower: lead + bounds.lower, upper: lead + bounds.upper }
    }

    pub(super) fn estimated(lead: i32, bounds: Bounds, estimate: Estimate) -> Worth {
        let bounds = if estimate.complete { Bounds::exactly(estimate.stones()) } else { bounds };
        Worth {
            value: lead + estimate.stones().clamp(bounds.lower, bounds.upper),
            ..Worth::proven(lead, bounds)
        }
    }
}

/// The answer to a [`Query`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The worth of the position.
    pub worth: Worth,
    /// A best move; none once the game is over.
    pub best: Option<usize>,
    /// Each legal move's worth to the mover, if the query asked for them.
    pub moves: Vec<(usize, Worth)>,
    /// The best move and those that follow it, if the query asked for them.
    pub line: Vec<usize>,
    /// The nodes of all searches for this answer.
    pub nodes: u64,
}

/// Values positions. It keeps its tables between calls, so reuse one.
///
/// ```
/// use kalah::{Position, Query, Settings, Solver};
///
/// let solution = Solver::new(&Settings::default())?.solve(&Position::start(4, 3)?, &Query::default());
/// assert!(solution.worth.is_exact());
/// assert_eq!(solution.worth.value, 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    settings: Settings,
    oracle: Option<Oracle>,
    pub(super) vector: Level,
}

impl Solver {
    /// The most bowls a side that the engine takes.
    pub const MAX_BOWLS: usize = 8;
    /// The most stones, kalahs included, that the engine takes.
    pub const MAX_STONES: u32 = 240;

    /// A solver that has built no table yet.
    ///
    /// # Errors
    /// If stored tables were named and their folder cannot be read.
    pub fn new(settings: &Settings) -> Result<Solver, EngineError> {
        settings.tables.as_deref().map(crate::tables::check_folder).transpose()?;
        Ok(Solver { settings: settings.clone(), oracle: None, vector: Level::widest() })
    }

    /// Gets ready for boards of this size. [`Solver::solve`] does as much, but builds its own table where
    /// this would report a stored one as unfit.
    ///
    /// # Errors
    /// If the stored table for this board is missing, damaged or for other rules.
    pub fn prepare(&mut self, bowls: usize, budget: Option<Duration>) -> Result<(), EngineError> {
        if self.oracle.as_ref().is_none_or(|oracle| oracle.rules.bowls() != bowls) {
            self.oracle = None;
            let deadline = Deadline::after(self.settings.clock(), budget, None).share(0.3);
            self.oracle = Some(self.settings.oracle(bowls, self.vector, &deadline)?);
        }
        Ok(())
    }

    /// Values a position, as exactly as the query's budget allows.
    ///
    /// # Panics
    /// If the system refuses even the smallest tables, which take well under a MiB.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Solution {
        let deadline = Deadline::after(self.settings.clock(), query.budget, query.cancel.clone());
        let depth = self.settings.depth;
        let oracle = self.oracle_for(position.bowls(), query.budget, &deadline);
        oracle.prover.watcher = query.progress.clone().map(|tell| Watcher { position: *position, tell });
        let (board, lead, nodes) = (position.board(), position.lead(), oracle.nodes());
        let worth = Worth::proven(lead, Bounds::exactly(0));
        let mut solution = Solution { worth, best: None, moves: Vec::new(), line: Vec::new(), nodes: 0 };
        if board.is_over() {
            return solution;
        }
        let mut analysis = Analysis { oracle, depth };
        let (worth, best) =
            analysis.board(board, lead, &deadline.share(if query.all_moves { 0.5 } else { 1.0 }));
        (solution.worth, solution.best) = (worth, Some(position.place_of(best)));
        if query.all_moves {
            for (left, bowl) in (1..=board.moves().count()).rev().zip(board.moves()) {
                let worth =
                    analysis.one_move(board, bowl, lead, &deadline.share(1.0 / (0.5 + left as f64 / 2.0)));
                solution.moves.push((position.place_of(bowl), worth));
            }
            solution.agree_with_moves();
        }
        if query.line {
            solution.line = analysis.line(*position, &solution, &deadline);
        }
        solution.nodes = analysis.oracle.nodes() - nodes;
        solution
    }

    /// As [`Solver::solve`].
    ///
    /// # Errors
    /// As [`Solver::check_size`].
    pub fn try_solve(&mut self, position: &Position, query: &Query) -> Result<Solution, EngineError> {
        Ok(self.solve(position, query))
    }

    /// Whether the engine takes a board of this size.
    ///
    /// # Errors
    /// If it has more than [`Solver::MAX_BOWLS`] or [`Solver::MAX_STONES`].
    pub fn check_size(position: &Position) -> Result<(), crate::PositionError> {
        Position::new(&position.counts(), position.mover()).map(drop)
    }

    fn oracle_for(&mut self, bowls: usize, budget: Option<Duration>, deadline: &Deadline) -> &mut Oracle {
        if self.prepare(bowls, budget).is_err() {
            self.oracle =
                Settings { tables: None, ..self.settings.clone() }.oracle(bowls, self.vector, deadline).ok();
        }
        self.oracle.as_mut().expect("memory for the smallest tables")
    }
}

impl Checkpoint {
    /// Solves its position, going on from what it holds. The second result is that of the last save.
    ///
    /// # Panics
    /// If the solver is for the other capture rule.
    pub fn solve(self, solver: &mut Solver, query: &Query) -> (Solution, Result<(), CheckpointError>) {
        assert_eq!(self.capture, solver.settings.capture);
        let position = self.position;
        solver.oracle_for(position.bowls(), query.budget, &Deadline::NEVER).prover.resume(self);
        let solution = solver.solve(&position, query);
        (solution, solver.oracle_for(position.bowls(), None, &Deadline::NEVER).prover.close_checkpoint())
    }
}

impl Solution {
    /// The moves were searched after the position, so where it is unproven they know better.
    fn agree_with_moves(&mut self) {
        let best =
            self.moves.iter().max_by_key(|&&(bowl, worth)| (worth.value, Some(bowl) == self.best)).copied();
        if let Some((bowl, best)) = best.filter(|_| !self.worth.is_exact()) {
            let most =
                |end: fn(&Worth) -> i32| self.moves.iter().map(|(_, worth)| end(worth)).max().unwrap_or(0);
            let (lower, upper) = (
                most(|worth| worth.lower).max(self.worth.lower),
                most(|worth| worth.upper).min(self.worth.upper),
            );
            (self.worth, self.best) =
                (Worth { value: best.value.clamp(lower, upper), lower, upper }, Some(bowl));
        }
        for (bowl, worth) in &mut self.moves {
            if self.worth.is_exact() && self.best == Some(*bowl) && self.worth.value <= worth.upper {
                *worth = self.worth;
            }
            worth.upper = worth.upper.min(self.worth.upper);
            worth.value = worth.value.min(worth.upper);
        }
    }
}

struct Analysis<'a> {
    oracle: &'a mut Oracle,
    depth: Option<u32>,
}

impl Analysis<'_> {
    /// Most of the time goes to the proof, unless it cannot finish.
    fn proof_deadline(&self, board: Board, deadline: &Deadline) -> Deadline {
        let likely = self.oracle.prover.likely_seconds(board);
        let hopeless = deadline.left().is_some_and(|left| likely > HOPELESS * left.as_secs_f64());
        deadline.share(if hopeless { 0.0 } else { 0.85 })
    }

    fn board(&mut self, board: Board, lead: i32, deadline: &Deadline) -> (Worth, Bowl) {
        if let Some(depth) = self.depth {
            let estimate = self.oracle.search.deepen(board, Limits::exactly(depth), deadline, |_| true);
            return (Worth::estimated(lead, Bounds::widest(board), estimate), estimate.best);
        }
        let bounds = self.oracle.prove(board, &self.proof_deadline(board, deadline));
        if bounds.is_exact()
            && let Some(best) = self.oracle.move_reaching(board, bounds.lower, deadline)
        {
            return (Worth::proven(lead, bounds), best);
        }
        let estimate = self.oracle.estimate(board, deadline, |_| true);
        (Worth::estimated(lead, bounds, estimate), estimate.best)
    }

    fn one_move(&mut self, board: Board, bowl: Bowl, lead: i32, deadline: &Deadline) -> Worth {
        if let Some(depth) = self.depth {
            let (child, gain) = self.oracle.rules.child(board, bowl);
            let estimate = self.oracle.search.after(board, bowl, Limits::exactly(depth), deadline);
            return Worth::estimated(lead, Bounds::widest(child).before(gain), estimate);
        }
        let bounds = self.oracle.prove_after(board, bowl, &self.proof_deadline(board, deadline));
        if bounds.is_exact() {
            return Worth::proven(lead, bounds);
        }
        let Oracle { prover, search, .. } = self.oracle;
        Worth::estimated(
            lead,
            bounds,
            search.after(board, bowl, Limits::selective(MAX_DEPTH, Some(prover.table())), deadline),
        )
    }

    fn line(&mut self, mut position: Position, solution: &Solution, deadline: &Deadline) -> Vec<usize> {
        let (side, capture) = (position.mover(), self.oracle.rules.capture());
        let (mut line, mut next) = (Vec::new(), solution.best);
        while let Some((bowl, after)) = next.and_then(|bowl| Some((bowl, position.play(bowl, capture).ok()?)))
        {
            line.push(bowl);
            position = after;
            if position.is_over() || !solution.worth.is_exact() || self.depth.is_some() {
                break;
            }
            let margin = if position.mover() == side { solution.worth.value } else { -solution.worth.value };
            let best = self.oracle.move_reaching(position.board(), margin - position.lead(), deadline);
            next = best.map(|best| position.place_of(best));
        }
        line
    }
}
