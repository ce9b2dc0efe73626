//! Answers questions about positions.

use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::{EngineError, Settings};
use crate::{
    board::{Board, Bowl, PACKED_BOWLS, PACKED_STONES, SizeError, check_size},
    book::Oracle,
    rules::Position,
    search::{
        depth_limited::Estimate,
        proof::{Bounds, Checkpoint, CheckpointError, Progress, Watcher},
    },
    system::clock::Deadline,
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
}

impl Solver {
    /// The most bowls a side that the engine takes.
    pub const MAX_BOWLS: usize = PACKED_BOWLS;
    /// The most stones, kalahs included, that the engine takes.
    pub const MAX_STONES: u32 = PACKED_STONES;

    /// A solver that has built no table yet.
    ///
    /// # Errors
    /// If stored tables were named and their folder cannot be read.
    pub fn new(settings: &Settings) -> Result<Solver, EngineError> {
        settings.tables.as_deref().map(crate::tables::check_folder).transpose()?;
        Ok(Solver { settings: settings.clone(), oracle: None })
    }

    /// Gets ready for boards of this size. [`Solver::solve`] does as much, but builds its own table where
    /// this would report a stored one as unfit.
    ///
    /// # Errors
    /// If the engine does not take so many bowls, or the stored table for this board is missing, damaged or for other rules.
    pub fn prepare(&mut self, bowls: usize, budget: Option<Duration>) -> Result<(), EngineError> {
        if self.oracle.as_ref().is_none_or(|oracle| oracle.rules.bowls() != bowls) {
            self.oracle = None;
            let deadline = Deadline::after(self.settings.clock(), budget, None).share(0.3);
            self.oracle = Some(self.settings.oracle(bowls, &deadline)?);
        }
        Ok(())
    }

    /// Values a position, as exactly as the query's budget allows.
    ///
    /// # Panics
    /// Where [`Solver::try_solve`] returns an error. Call that for a board whose size is not known to fit.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Solution {
        self.try_solve(position, query).unwrap_or_else(|error| panic!("cannot solve {position}: {error}"))
    }

    /// Values a position, as exactly as the query's budget allows.
    ///
    /// # Errors
    /// If the board is [too big](Solver::check_size), or the system refuses even the smallest tables, which take
    /// well under a MiB.
    pub fn try_solve(&mut self, position: &Position, query: &Query) -> Result<Solution, EngineError> {
        check_size(position)?;
        let deadline = Deadline::after(self.settings.clock(), query.budget, query.cancel.clone());
        let depth = self.settings.depth;
        let oracle = self.oracle_for(position.bowls(), query.budget)?;
        let (board, lead, nodes) = (Board::of(position), position.lead(), oracle.nodes());
        oracle.watch(query.progress.clone().map(|tell| Watcher { board, lead, tell }));
        let worth = Worth::proven(lead, Bounds::exactly(0));
        let mut solution = Solution { worth, best: None, moves: Vec::new(), line: Vec::new(), nodes: 0 };
        if board.is_over() {
            return Ok(solution);
        }
        let mut analysis = Analysis { oracle, depth };
        let (worth, best) =
            analysis.board(board, lead, &deadline.share(if query.all_moves { 0.5 } else { 1.0 }));
        (solution.worth, solution.best) = (worth, Some(best.place(position)));
        if query.all_moves {
            for (left, bowl) in (1..=board.moves().count()).rev().zip(board.moves()) {
                let worth =
                    analysis.one_move(board, bowl, lead, &deadline.share(1.0 / (0.5 + left as f64 / 2.0)));
                solution.moves.push((bowl.place(position), worth));
            }
            solution.agree_with_moves();
        }
        if query.line {
            solution.line = analysis.line(*position, &solution, &deadline);
        }
        solution.nodes = analysis.oracle.nodes() - nodes;
        Ok(solution)
    }

    /// Whether the engine takes a board of this size. A [`Player`](crate::Player) has the same limits.
    ///
    /// # Errors
    /// If it has more than [`Solver::MAX_BOWLS`] or [`Solver::MAX_STONES`].
    pub fn check_size(position: &Position) -> Result<(), SizeError> {
        check_size(position)
    }

    /// Goes on from what a file holds of the proof of `position`, and saves to it at each `interval` of the
    /// solves that follow. The file is written at once, so that no work is begun that cannot be saved. A later
    /// failure to save goes to `warn`, and the solve goes on.
    ///
    /// # Errors
    /// If the file is damaged, is for another position or rule, or cannot be read or written; and as
    /// [`Solver::try_solve`].
    pub fn open_checkpoint(
        &mut self,
        path: &Path,
        position: &Position,
        interval: Duration,
        warn: fn(CheckpointError),
    ) -> Result<(), EngineError> {
        check_size(position)?;
        let checkpoint = Checkpoint::open(path, *position, self.settings.capture, interval, warn)?;
        self.oracle_for(position.bowls(), None)?.resume(checkpoint);
        Ok(())
    }

    /// Saves to the checkpoint for the last time, if one is open. Call it before a solve with another number of
    /// bowls, which starts with new tables and no checkpoint.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn close_checkpoint(&mut self) -> Result<(), CheckpointError> {
        self.oracle.as_mut().map_or(Ok(()), Oracle::close_checkpoint)
    }

    fn oracle_for(&mut self, bowls: usize, budget: Option<Duration>) -> Result<&mut Oracle, EngineError> {
        if self.prepare(bowls, budget).is_err() {
            self.oracle =
                Some(Settings { tables: None, ..self.settings.clone() }.oracle(bowls, &Deadline::NEVER)?);
        }
        Ok(self.oracle.as_mut().expect("one of the two has made it"))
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
        let likely = self.oracle.likely_seconds(board);
        let hopeless = deadline.left().is_some_and(|left| likely > HOPELESS * left.as_secs_f64());
        deadline.share(if hopeless { 0.0 } else { 0.85 })
    }

    fn board(&mut self, board: Board, lead: i32, deadline: &Deadline) -> (Worth, Bowl) {
        if let Some(depth) = self.depth {
            let estimate = self.oracle.search(board, depth, deadline);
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
            let estimate = self.oracle.search_after(board, bowl, depth, deadline);
            return Worth::estimated(lead, Bounds::widest(child).before(gain), estimate);
        }
        let bounds = self.oracle.prove_after(board, bowl, &self.proof_deadline(board, deadline));
        if bounds.is_exact() {
            return Worth::proven(lead, bounds);
        }
        Worth::estimated(lead, bounds, self.oracle.estimate_after(board, bowl, deadline))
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
            let best = self.oracle.move_reaching(Board::of(&position), margin - position.lead(), deadline);
            next = best.map(|best| best.place(&position));
        }
        line
    }
}
