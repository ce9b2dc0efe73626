//! The shape of the turn bound's table, which `build.rs` writes and the search reads.
//!
//! A row is a word that tells what a side is sure of with the move. Byte `j` is for a turn that ends by capturing
//! the other side's bowl `j`, less the stones in that bowl, and is zero if no turn does.

pub(super) const BOWLS: usize = 6;
/// The highest count that is told apart in each bowl.
pub(super) const CLIPS: [u8; 8] = [7, 6, 5, 4, 3, 2, 0, 0];
/// The byte of a row that holds whatever is opposite.
pub(super) const ANY_TURN: usize = 7;
pub(super) const SIDES: usize = 20_160;
/// Only the first [`SIDES`] rows are ever touched.
pub(super) const ROW_COUNT: usize = SIDES.next_power_of_two();
