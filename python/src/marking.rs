//! A student's program may use the rules of this module, but not its engine: that would earn a mark with no search.

use std::{fs, iter};

use pyo3::PyResult;

use crate::arguments::value_error;

/// The referee's supervisor, which stays an ancestor of all that a program starts.
const SUPERVISOR: &str = "kalah-seat";

struct Process {
    id: String,
    name: String,
    parent: String,
    user: String,
}

fn process(id: &str) -> Option<Process> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let field = |key| {
        Some(status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.to_owned())
    };
    Some(Process {
        id: id.to_owned(),
        name: field("Name:").unwrap_or_default(),
        parent: field("PPid:")?,
        user: field("Uid:")?,
    })
}

/// In the sandbox the supervisor is process 1, and in an autograder it is another user's.
pub(crate) fn refuse_if_confined() -> PyResult<()> {
    let line = Vec::from_iter(iter::successors(process("self"), |child| process(&child.parent)));
    match line.iter().any(|it| it.name == SUPERVISOR && (it.id == "1" || it.user != line[0].user)) {
        true => {
            Err(value_error("kalah's own solver and player are closed to a program in the referee's sandbox"))
        }
        false => Ok(()),
    }
}
