//! Elo, likelihood of superiority, sequential tests and ratings.

mod counts;
mod ratings;
mod sprt;

pub(crate) use self::{
    counts::{Counts, Elo},
    ratings::{Cholesky, Meeting, Rating, bradley_terry},
    sprt::{Decision, EloModel, Sprt, WIDEST_BOUND},
};
