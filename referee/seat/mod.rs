//! Who plays a side: a person, a built-in opponent, or a program under a supervisor of its own.

mod entrant;
mod fault;
mod launch;
mod lines;
mod options;
mod patience;
mod process;
mod seat;

pub(crate) use entrant::{Entrant, Kind};
pub(crate) use fault::{Fault, Reason};
pub(crate) use options::Options;
pub(crate) use seat::{Seat, Turn};
