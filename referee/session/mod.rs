//! One run of whoever plays a side: a person, a built-in opponent, or a program with its protocol. All are a [`Session`].

mod clocks;
mod connection;
#[expect(clippy::result_large_err, reason = "a fault ends the game, so it is moved once")]
mod dialect;
mod engine;
mod fault;
mod interface;
mod launch;
mod lines;
mod options;
mod ply;
mod program;
mod running;
mod start;

pub(crate) use fault::{Cause, Fault, Hint, Reason};
pub(crate) use interface::{Answer, Exit, Seating, Session};
pub(crate) use options::Options;
pub(crate) use ply::{Move, Offer, Ply, Turn};
