//! Answers questions about positions.

use std::{path::Path, time::Duration};

use super::{EngineError, Query, Settings, Solution, analysis::Analysis};
use crate::{
    board::Board,
    book::Oracle,
    rules::Position,
    search::proof::{Checkpoint, CheckpointError},
    system::clock::Deadline,
};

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
    pub(super) settings: Settings,
    oracle: Option<Oracle>,
    /// What the threads of [`Solver::solve_many`] have searched so far.
    pub(super) shared_nodes: u64,
}

impl Solver {
    /// A solver that has built no table yet.
    ///
    /// # Errors
    /// If stored tables were named and their folder cannot be read.
    pub fn new(settings: &Settings) -> Result<Solver, EngineError> {
        settings.tables.as_deref().map(crate::tables::check_folder).transpose()?;
        Ok(Solver { settings: settings.clone(), oracle: None, shared_nodes: 0 })
    }

    /// Gets ready for boards of this size. [`Solver::solve`] does as much, but builds its own table where
    /// this would report a stored one as unfit.
    ///
    /// # Errors
    /// If no board has so many bowls, or the stored table for this board is missing, damaged or for other rules.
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
    /// Where [`Solver::try_solve`] returns an error.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Solution {
        self.try_solve(position, query).unwrap_or_else(|error| panic!("cannot solve {position}: {error}"))
    }

    /// Values a position, as exactly as the query's budget allows.
    ///
    /// # Errors
    /// If the system refuses even the smallest tables, which take well under a MiB.
    pub fn try_solve(&mut self, position: &Position, query: &Query) -> Result<Solution, EngineError> {
        let (settings, clock) = (self.settings.clone(), self.settings.clock());
        let began = clock.now();
        let oracle = self.oracle_for(position.bowls(), query.budget)?;
        let budget = query.budget.map(|budget| budget.saturating_sub(clock.now() - began));
        Ok(Analysis::solve(oracle, &settings, position, &Query { budget, ..query.clone() }, clock))
    }

    /// Goes on from what a file holds of the proof of `position`, and saves to it at each `interval` of the
    /// solves that follow. The file is written at once, so that no work is begun that cannot be saved. A later
    /// failure to save goes to `warn`, and the solve goes on.
    ///
    /// # Errors
    /// If the file is damaged, is for another position or rule, or cannot be read or written; or if the board has
    /// more than 8 bowls or 240 stones in play.
    pub fn open_checkpoint(
        &mut self,
        path: &Path,
        position: &Position,
        interval: Duration,
        warn: fn(CheckpointError),
    ) -> Result<(), EngineError> {
        if !Board::fits(position) {
            return Err(EngineError::TooWide);
        }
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

    pub(super) fn oracle_for(
        &mut self,
        bowls: usize,
        budget: Option<Duration>,
    ) -> Result<&mut Oracle, EngineError> {
        if self.prepare(bowls, budget).is_err() {
            self.oracle =
                Some(Settings { tables: None, ..self.settings.clone() }.oracle(bowls, &Deadline::NEVER)?);
        }
        Ok(self.oracle.as_mut().expect("one of the two has made it"))
    }
}
