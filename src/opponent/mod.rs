//! The cunning style: Bayesian opponent modelling, and an expectimax search against the posterior.
//!
//! Work is planned in units of *effort*: microseconds of a usual machine, estimated from the board and never
//! timed, so that the same effort always gives the same tree.

mod belief;
mod cunning;
mod expansion;
mod expectimax;
mod fixed_depth;
mod limits;
mod model;
pub(crate) mod prepared;
mod student;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use cunning::Cunning;
pub(crate) use limits::CunningTime;
use limits::Promise;
pub(crate) use student::Student;
