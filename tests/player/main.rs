//! The `player` program, run as its users run it.

mod games;
mod limits;
mod protocol;
mod solving;
mod stored_tables;
mod support;
