//! `kalah.Position`.

use kalah::{MAX_BOWLS, MAX_STONES, Side, input};
use pyo3::{
    prelude::*,
    types::{PyString, PyTuple, PyType},
};

use crate::arguments::{name, value_error, whole, whole_or};

/// The stones in every bowl and kalah, and the side to move. It never changes.
#[pyclass(frozen, eq, hash, module = "kalah")]
#[derive(PartialEq, Hash)]
pub(crate) struct Position(pub kalah::Position);

fn counts_of(row: &Bound<PyAny>) -> PyResult<Vec<u32>> {
    let counts =
        row.try_iter().map_err(|_| value_error(format!("expected a position or its counts, not {row:?}")))?;
    // Enough to tell that there are too many.
    let counts = counts.take(4 * MAX_BOWLS);
    counts.map(|count| Ok(whole(&count?, "a count", 0..=MAX_STONES.into())? as u32)).collect()
}

/// A `Position`, its text, or a row of counts. An odd row ends with the mover, as 0 or 1; an even one has MIN to move.
pub(crate) fn position_of(value: &Bound<PyAny>) -> PyResult<kalah::Position> {
    if let Ok(position) = value.cast::<Position>() {
        return Ok(position.get().0);
    } else if let Ok(text) = value.cast::<PyString>() {
        return input::position(&text.to_cow()?).map_err(value_error);
    }
    let mut counts = counts_of(value)?;
    let mover = if counts.len() % 2 == 1 { counts.pop() } else { Some(0) };
    let mover = mover.and_then(|mover| Side::BOTH.get(mover as usize));
    let mover =
        mover.ok_or_else(|| value_error("an odd number of counts must end with the mover, 0 or 1"))?;
    kalah::Position::new(&counts, *mover).map_err(value_error)
}

#[pymethods]
impl Position {
    #[new]
    fn new(text: &str) -> PyResult<Position> {
        input::position(text).map(Position).map_err(value_error)
    }

    /// The start of a game with `stones` in each of `bowls` bowls a side.
    #[staticmethod]
    #[pyo3(signature = (bowls = None, stones = None), text_signature = "(bowls=6, stones=4)")]
    fn start(bowls: Option<&Bound<PyAny>>, stones: Option<&Bound<PyAny>>) -> PyResult<Position> {
        let bowls = whole_or(bowls, "bowls", 1..=MAX_BOWLS as u64, 6)?;
        let stones = whole_or(stones, "stones", 1..=MAX_STONES.into(), 4)?;
        kalah::Position::start(bowls as usize, stones as u32).map(Position).map_err(value_error)
    }

    /// The position with these counts: MIN's bowls and kalah, then MAX's.
    #[staticmethod]
    #[pyo3(signature = (counts, mover = "MIN"))]
    fn from_counts(counts: &Bound<PyAny>, mover: &str) -> PyResult<Position> {
        kalah::Position::new(&counts_of(counts)?, name(mover)?).map(Position).map_err(value_error)
    }

    /// The stones in every place, kalahs included.
    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.counts())
    }

    /// The side to move.
    #[getter]
    fn mover(&self) -> String {
        self.0.mover().to_string()
    }

    /// The number of bowls a side.
    #[getter]
    fn bowls(&self) -> usize {
        self.0.bowls()
    }

    /// Whether a side has no stone left in its bowls.
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// The numbers of the mover's bowls that hold stones.
    fn legal_moves(&self) -> Vec<usize> {
        self.0.legal_moves()
    }

    /// The position after the mover sows `bowl`.
    #[pyo3(signature = (bowl, capture = "empty"))]
    fn play(&self, bowl: &Bound<PyAny>, capture: &str) -> PyResult<Position> {
        let bowl = whole(bowl, "a bowl", 0..=2 * self.0.bowls() as u64)?;
        self.0.play(bowl as usize, name(capture)?).map(Position).map_err(value_error)
    }

    /// The stones in a side's kalah.
    fn kalah(&self, side: &str) -> PyResult<u32> {
        Ok(self.0.kalah(name(side)?))
    }

    /// A side's kalah less the other's.
    fn margin(&self, side: &str) -> PyResult<i32> {
        Ok(self.0.margin(name(side)?))
    }

    /// The board, drawn in lines of text.
    fn diagram(&self) -> String {
        self.0.diagram()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyType>, (String,)) {
        (this.get_type(), (this.get().0.to_string(),))
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("kalah.svg")?.call_method1("picture", (this,))
    }
}
