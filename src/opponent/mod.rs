//! Plays for the opponent's mistakes: a belief about how it chooses, and a search for the best reply to that.

mod belief;
mod cunning;
mod expansion;
mod expectimax;
mod fixed_depth;
mod model;
pub(crate) mod prepared;
mod promise;
#[cfg(test)]
mod tests;
mod time;
mod tree;
mod utility;

pub(crate) use cunning::Cunning;
use promise::Promise;
pub(crate) use time::CunningTime;
