//! A game as it is stored: rules, players, moves, CPU and verdict.

mod file;
mod pair;
mod stored;
mod verdict;

pub(crate) use file::MOST_MIB;
pub(crate) use pair::Pair;
pub(crate) use stored::{EarlierPlayer, Limits, Record, seconds};
pub(crate) use verdict::{Verdict, Winner};

pub(crate) use crate::{
    player::{Category, PlayerName},
    session::Reason,
};
