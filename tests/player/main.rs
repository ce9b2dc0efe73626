//! The `player` program, run as its users run it.

mod bth;
mod games;
mod kgp;
mod limits;
mod options;
mod other_referees;
mod pie;
mod protocol;
mod solving;
mod stored_tables;
mod stream;
mod support;
mod websocket;
mod wide;
