//! Plays for the opponent's mistakes: a belief about how it chooses, and a search for the best reply to that.

mod belief;
mod cunning;
mod fixed_depth;
mod foresight;
mod notes;
pub mod prepared;
mod promise;
#[cfg(test)]
mod tests;

pub use cunning::Cunning;
pub use promise::Promise;
