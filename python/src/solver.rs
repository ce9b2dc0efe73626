//! `kalah.Solver`.

use std::{
    collections::BTreeMap,
    num::NonZero,
    sync::{Mutex, OnceLock, PoisonError},
    thread,
};

use kalah::{Capture, EngineError, Query, Settings};
use pyo3::{prelude::*, types::PyString};

use crate::{
    arguments::{name, seconds, value_error, whole_or},
    interruptible,
    marking::refuse_if_confined,
    position::position_of,
};

/// Values positions. It keeps its tables between calls, so reuse one.
#[pyclass(frozen, module = "kalah")]
pub(crate) struct Solver {
    solver: Mutex<kalah::Solver>,
    capture: Capture,
}

/// What a `Solver` found. Values are the mover's final margin under perfect play.
#[pyclass(frozen, module = "kalah")]
pub(crate) struct Solution {
    solution: kalah::Solution,
    capture: Capture,
}

fn query(all_moves: bool, outcome: bool, budget: Option<f64>) -> PyResult<Query> {
    let mut query = Query::default();
    (query.all_moves, query.outcome, query.line) = (all_moves, outcome, true);
    query.budget = budget.map(|budget| seconds(budget, "budget")).transpose()?;
    Ok(query)
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (capture = "empty", *, threads = None, memory = None, book = true))]
    fn new(
        capture: &str,
        threads: Option<&Bound<PyAny>>,
        memory: Option<&Bound<PyAny>>,
        book: bool,
    ) -> PyResult<Solver> {
        refuse_if_confined()?;
        let mut settings = Settings::default();
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let free = Settings::half_of_free_memory().unwrap_or(4 * settings.memory);
        settings.threads = whole_or(threads, "threads", 1..=256, cores as u64)? as usize;
        settings.memory = whole_or(memory, "memory", 1..=u32::MAX.into(), free as u64)? as usize;
        (settings.capture, settings.book) = (name(capture)?, book);
        Ok(Solver {
            solver: Mutex::new(kalah::Solver::new(&settings).map_err(value_error)?),
            capture: settings.capture,
        })
    }

    /// Values one position, as exactly as `budget` seconds of CPU allow.
    #[pyo3(signature = (position, *, all_moves = false, outcome = false, pie = false, budget = None))]
    fn solve(
        &self,
        position: &Bound<PyAny>,
        all_moves: bool,
        outcome: bool,
        pie: bool,
        budget: Option<f64>,
    ) -> PyResult<Solution> {
        let (py, position, mut query) =
            (position.py(), position_of(position)?, query(all_moves, outcome && !pie, budget)?);
        let solution = interruptible::run(py, |cancel| {
            (query.pie, query.cancel) = (pie, Some(cancel));
            self.solver.lock().unwrap_or_else(PoisonError::into_inner).try_solve(&position, &query)
        })?;
        Ok(Solution { solution, capture: self.capture })
    }

    /// Values each position, on all the solver's threads. The solutions are in the order of the positions.
    #[pyo3(signature = (positions, *, all_moves = false, outcome = false, budget = None))]
    fn solve_many(
        &self,
        positions: &Bound<PyAny>,
        all_moves: bool,
        outcome: bool,
        budget: Option<f64>,
    ) -> PyResult<Vec<Solution>> {
        let (py, mut query) = (positions.py(), query(all_moves, outcome, budget)?);
        if positions.is_instance_of::<PyString>() {
            return Err(value_error("expected many positions, not one text"));
        }
        // A NumPy array gives plain integers far faster than it gives its rows.
        let rows =
            if positions.hasattr("tolist")? { positions.call_method0("tolist")? } else { positions.clone() };
        let read = |(index, row): (usize, PyResult<Bound<PyAny>>)| {
            position_of(&row?).map_err(|error| value_error(format!("position {index}: {}", error.value(py))))
        };
        let positions = rows.try_iter()?.enumerate().map(read).collect::<PyResult<Vec<_>>>()?;
        let solutions = Vec::from_iter(positions.iter().map(|_| OnceLock::new()));
        interruptible::run(py, |cancel| {
            query.cancel = Some(cancel);
            let mut solver = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
            solver.solve_many(&positions, &query, |index, solution| {
                solutions[index].get_or_init(|| Solution { solution, capture: self.capture });
                Ok::<(), EngineError>(())
            })
        })?;
        Ok(solutions.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}

#[pymethods]
impl Solution {
    /// The margin if it is `exact`, and otherwise an estimate between the bounds.
    #[getter]
    fn value(&self) -> i32 {
        self.solution.worth.value
    }

    /// Whether the value is proven.
    #[getter]
    fn exact(&self) -> bool {
        self.solution.worth.is_exact()
    }

    /// The least and the most that the margin is proven to be.
    #[getter]
    fn bounds(&self) -> (i32, i32) {
        (self.solution.worth.lower, self.solution.worth.upper)
    }

    /// "win", "draw" or "loss", if that is proven.
    #[getter]
    fn outcome(&self) -> Option<String> {
        self.solution.worth.outcome().map(|outcome| outcome.to_string())
    }

    /// A best move; None once the game is over.
    #[getter]
    fn best(&self) -> Option<usize> {
        self.solution.best
    }

    /// Each legal move's value, if `all_moves` was asked for.
    #[getter]
    fn moves(&self) -> BTreeMap<usize, i32> {
        self.solution.moves.iter().map(|(bowl, worth)| (*bowl, worth.value)).collect()
    }

    /// The best move and those that follow it, as far as they are proven.
    #[getter]
    fn line(&self) -> Vec<usize> {
        self.solution.line.clone()
    }

    /// The capture rule that all this holds under.
    #[getter]
    fn capture(&self) -> String {
        self.capture.to_string()
    }

    fn __repr__(&self) -> String {
        let (best, exact) = (self.best().map_or("None".to_owned(), |best| best.to_string()), self.exact());
        format!(
            "Solution(value={}, exact={}, best={best})",
            self.value(),
            if exact { "True" } else { "False" }
        )
    }
}
