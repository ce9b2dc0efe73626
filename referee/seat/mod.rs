//! Whoever plays a side: a person, a built-in opponent, or a program with its protocol. All are a [`Seat`].

mod connection;
mod contender;
mod dialect;
mod engine;
mod entrant;
mod fault;
mod idle;
mod interface;
mod launch;
mod lines;
mod move_clock;
mod options;
mod participant;
mod ply;
mod program;
mod running;

pub(crate) use contender::Contender;
pub(crate) use engine::Engine;
pub(crate) use entrant::{Entrant, Kind};
pub(crate) use fault::{Fault, Reason};
pub(crate) use interface::{Answer, Exit, Seat, Seating};
pub(crate) use options::Options;
pub(crate) use participant::{Participant, SeatKind};
pub(crate) use ply::{Move, Offer, Ply, Turn};
