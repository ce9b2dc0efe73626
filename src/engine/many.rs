//! Solves a list of positions, one to a thread, with tables that are sized for all of them at once.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{EngineError, Query, Solution, Solver, analysis::Analysis};
use crate::{
    board::Board,
    rules::Position,
    search::proof::SECONDS_A_NODE,
    support::work_queue::share_out,
    system::clock::{Clock, Deadline},
};

/// A smaller proof gains little from a second thread.
const LEAST_SHARED_NODES: f64 = 1e6;
/// Few positions of a list are even, and they share proofs, so each takes only so much of its estimate.
const LISTED_SHARE: f64 = 0.08;

impl Solver {
    /// Values each position on [`Settings::threads`](crate::Settings::threads) threads. `answer` is given each index and
    /// its solution as soon as that is known, so not quite in order. The query's budget holds for each position. Once
    /// it is cancelled, nothing more is answered.
    ///
    /// ```
    /// use std::sync::Mutex;
    /// use kalah::{EngineError, Position, Query, Settings, Solver};
    ///
    /// let (positions, values) = ([Position::start(4, 3)?, Position::start(6, 2)?], Mutex::new([0; 2]));
    /// Solver::new(&Settings::default())?.solve_many(&positions, &Query::default(), |index, solution| {
    ///     values.lock().unwrap()[index] = solution.worth.value;
    ///     Ok::<(), EngineError>(())
    /// })?;
    /// assert_eq!(values.into_inner()?, [8, 10]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// One that `answer` returned, after which no position is begun; and as [`Solver::try_solve`].
    pub fn solve_many<E: From<EngineError> + Send>(
        &mut self,
        positions: &[Position],
        query: &Query,
        answer: impl Fn(usize, Solution) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let is_cancelled = || query.cancel.as_ref().is_some_and(|cancel| cancel.load(Relaxed));
        let answer = |index, solution| if is_cancelled() { Ok(()) } else { answer(index, solution) };
        let mut indices = Vec::from_iter(0..positions.len());
        indices.sort_by_key(|&index| positions[index].bowls());
        for alike in indices.chunk_by(|&a, &b| positions[a].bowls() == positions[b].bowls()) {
            let (settings, earlier) = (self.settings.clone(), self.shared_nodes as f64);
            let oracle = self.oracle_for(positions[alike[0]].bowls(), query.budget)?;
            let board = |index: usize| Board::wide(&positions[index]);
            let most = query.budget.map_or(f64::MAX, |budget| budget.as_secs_f64() / SECONDS_A_NODE);
            let work = |index| match settings.depth {
                None if !oracle.known(board(index)).is_exact() || query.all_moves => {
                    (oracle.likely_nodes(board(index)) * query.weight()).min(most)
                }
                _ => 0.0,
            };
            // One that would keep a single thread busy after the others have finished gets them all.
            let fair_share =
                alike.iter().map(|&index| work(index) / settings.threads.max(1) as f64).sum::<f64>();
            let (long, short): (Vec<usize>, Vec<_>) =
                alike.iter().partition(|&&index| work(index) > LEAST_SHARED_NODES.max(fair_share));
            let nodes = earlier + LISTED_SHARE * short.iter().map(|&index| work(index)).sum::<f64>();
            for index in long.into_iter().take_while(|_| !is_cancelled()) {
                answer(
                    index,
                    Analysis::solve(oracle, &settings, &positions[index], query, settings.clock()),
                )?;
            }
            if let Some(fullest) = short.iter().map(|&index| board(index)).max_by_key(|board| board.stones())
            {
                let budget = query.budget.map(|budget| budget.saturating_mul(short.len() as u32) / 4);
                oracle.grow_for(
                    fullest,
                    nodes,
                    &Deadline::after(settings.clock(), budget, query.cancel.clone()),
                );
            }
            let (oracle, searched) = (&*oracle, AtomicU64::new(0));
            let query = &Query { progress: None, ..query.clone() };
            share_out(short, settings.threads, |share| {
                let mut oracle = oracle.fork();
                share.take_while(|_| !is_cancelled()).try_for_each(|index| {
                    let solution =
                        Analysis::solve(&mut oracle, &settings, &positions[index], query, Clock::Thread);
                    searched.fetch_add(solution.nodes, Relaxed);
                    answer(index, solution)
                })
            })?;
            self.shared_nodes += searched.into_inner();
        }
        Ok(())
    }
}

impl Query {
    /// Its work on a position of a list, as a share of that for the value of an even position by itself.
    fn weight(&self) -> f64 {
        (if self.all_moves { 2.0 } else { 1.0 }) * if self.outcome { 0.2 } else { 1.0 }
    }
}
