//! The opening books, and the oracle that asks them and the two searches in turn.

mod entries;
pub(crate) mod floors;
pub(crate) mod opening;
mod oracle;
#[cfg(test)]
mod tests;

pub(crate) use entries::{BOWLS, Book};
pub(crate) use opening::STONES_A_BOWL;
pub(crate) use oracle::{Oracle, Setup};
