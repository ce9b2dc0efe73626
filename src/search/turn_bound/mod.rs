//! The turn bound: stones that the mover banks whatever the other side does, found without a search.
//!
//! The present turn is worked out exactly, with its extra turns and its capture. Later turns are those of a
//! game that is harder than the real one: the mover gets no extra turn and no stone from the other side, which
//! takes a bowl of its choice each turn. More stones in a bowl never hurt in that game, so it is safe to
//! overlook laps, the stones that the other side sows, and all but the six bowls nearest the kalah.
//!
//! A bowl with more stones than its distance from the kalah plays like one with just one more. That leaves
//! 20,160 sides, which serve every board size. `build.rs` works out their rows.

mod shape;

use shape::{ANY_TURN, BOWLS, CLIPS, ROW_COUNT};

use crate::{
    board::{PACKED_BOWLS, Rules},
    rules::Capture,
    system::vector::{Batch, Vector},
};

/// The rows by index, each as a word.
static ROWS: [u64; ROW_COUNT] = include!(concat!(env!("OUT_DIR"), "/turn_bound_rows.rs"));
/// Covers the bowls that face the six.
const FACING: u64 = (1 << (8 * BOWLS)) - 1;

#[derive(Clone, Copy)]
pub(crate) struct TurnBound {
    /// The rotation that brings the bowl next to the kalah to the last of the six bytes.
    turn: u32,
    /// Covers the bytes of a row that hold even if nothing is opposite.
    unconditional: u64,
}

impl TurnBound {
    pub(crate) fn new(rules: Rules) -> TurnBound {
        TurnBound {
            turn: 8 * ((PACKED_BOWLS + BOWLS - rules.bowls()) % PACKED_BOWLS) as u32,
            unconditional: u64::MAX << if rules.capture() == Capture::Empty { 0 } else { 8 * ANY_TURN },
        }
    }

    /// The stones that the mover banks at least, on each board.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn sure_stones<V: Vector>(self, mine: Batch<V>, theirs: Batch<V>) -> Batch<V> {
        let rows = mine.rotated_left(self.turn).look_up(CLIPS, &ROWS);
        let opposite = theirs & Batch::splat(mine.vector, FACING);
        let shut = rows.min(opposite | Batch::splat(mine.vector, self.unconditional)).zeros();
        ((rows + opposite) & !shut).largest()
    }
}
