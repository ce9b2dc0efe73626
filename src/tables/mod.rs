//! The endgame table: what the mover still gains in every position with few stones in play.

mod build;
mod endgame;
mod gather;
mod index;
mod plans;
mod stored;
#[cfg(test)]
mod tests;

pub(crate) use endgame::{Endgame, Lookup};
pub(crate) use index::{Index, KEY_BITS};
pub use stored::TableError;
pub(crate) use stored::check_folder;
