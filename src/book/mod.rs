//! The opening book, and the oracle that asks the book and the two searches in turn.

mod compile;
mod file;
mod oracle;
#[cfg(test)]
mod tests;

pub(crate) use compile::compile;
pub(crate) use file::{BOWLS, Book, STONES_A_BOWL};
pub(crate) use oracle::Oracle;
