//! Hands out a board's moves, highest score first.

use crate::board::{Board, Bowl, Gain, PACKED_BOWLS};

/// Each bowl's score, with the bowl in the low bits.
#[derive(Clone, Copy)]
pub(crate) struct MovePicker([i32; PACKED_BOWLS]);

impl MovePicker {
    const ABSENT: i32 = i32::MIN;
    pub(crate) const EMPTY: MovePicker = MovePicker([MovePicker::ABSENT; PACKED_BOWLS]);

    /// The score must fit 28 bits. Ties go to the bowl nearest the kalah.
    #[inline(always)]
    pub(crate) fn push(&mut self, bowl: Bowl, score: i32) {
        debug_assert!(score.abs() < 1 << 27);
        self.0[bowl] = score * PACKED_BOWLS as i32 + bowl.index() as i32;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Bowl> {
        let mut best = MovePicker::ABSENT;
        for bowl in 0..PACKED_BOWLS {
            best = best.max(self.0[bowl]);
        }
        let bowl = Bowl::new(best as usize % PACKED_BOWLS);
        self.0[bowl] = MovePicker::ABSENT;
        (best != MovePicker::ABSENT).then_some(bowl)
    }
}

/// Extra turns first, nearest the kalah first; then moves that bank much, start near the kalah and leave
/// few replies.
#[inline(always)]
pub(crate) fn plain_score(bowl: Bowl, child: Board, gain: Gain) -> i32 {
    if gain.passed {
        4 * gain.net + bowl.index() as i32 - 3 * child.moves().count() as i32
    } else {
        1000 + bowl.index() as i32
    }
}
