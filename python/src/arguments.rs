//! Reads what Python passes. Whatever is wrong with a value is a `ValueError` that names the cause.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr, time::Duration};

use kalah::{ParseError, input};
use pyo3::{exceptions::PyValueError, prelude::*};

pub(crate) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// An integer of any size or sign, which is out of range where it would overflow.
pub(crate) fn whole(value: &Bound<PyAny>, what: &str, range: RangeInclusive<u64>) -> PyResult<u64> {
    let wrong = || {
        value_error(format!(
            "{what} must be a whole number from {} to {}, not {value:?}",
            range.start(),
            range.end()
        ))
    };
    value.extract().ok().filter(|number| range.contains(number)).ok_or_else(wrong)
}

/// As [`whole`], for an argument that may be left out.
pub(crate) fn whole_or(
    value: Option<&Bound<PyAny>>,
    what: &str,
    range: RangeInclusive<u64>,
    default: u64,
) -> PyResult<u64> {
    value.map_or(Ok(default), |value| whole(value, what, range))
}

pub(crate) fn seconds(value: f64, what: &str) -> PyResult<Duration> {
    match value > 0.0 && value <= 1e9 {
        true => Ok(Duration::from_secs_f64(value)),
        false => Err(value_error(format!("{what} must be seconds above 0 and at most 1e9, not {value}"))),
    }
}

pub(crate) fn name<T: FromStr<Err = ParseError>>(text: &str) -> PyResult<T> {
    input::name(text).map_err(value_error)
}
