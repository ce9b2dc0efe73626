//! The referee's half of each protocol: what it sends a program and when, and how it reads a move.
//! The lines themselves are in `kalah::protocol`.

mod board;
mod course;
mod holes;
mod interface;
mod kgp;
mod manchester;

pub(super) use board::Board;
pub(super) use course::Course;
pub(super) use interface::Dialect;
pub(super) use kgp::Kgp;
pub(super) use manchester::Manchester;
