//! Elo, likelihood of superiority, sequential tests and ratings.

mod counts;
mod interval;
mod ratings;
mod sprt;

pub(crate) use self::{
    counts::{Counts, Elo},
    interval::Mean,
    ratings::{Cholesky, Meeting, Rating, bradley_terry},
    sprt::{Decision, EloModel, Sprt, WIDEST_BOUND},
};
