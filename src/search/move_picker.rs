//! Hands out a board's moves, highest score first.

use crate::board::{Board, Bowl, Gain, Width};

/// Each bowl's score, with the bowl in the low bits.
#[derive(Clone, Copy)]
pub(crate) struct MovePicker<W: Width>(W::ByBowl<i32>);

impl<W: Width> MovePicker<W> {
    const ABSENT: i32 = i32::MIN;

    #[inline(always)]
    pub(crate) fn new() -> Self {
        MovePicker(W::by_bowl(Self::ABSENT))
    }

    /// The score must fit 27 bits. Ties go to the bowl nearest the kalah.
    #[inline(always)]
    pub(crate) fn push(&mut self, bowl: Bowl, score: i32) {
        debug_assert!(score.abs() < 1 << 26);
        self.0[bowl] = score * W::BOWLS as i32 + bowl.index() as i32;
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Bowl> {
        let mut best = Self::ABSENT;
        for &score in self.0.as_ref() {
            best = best.max(score);
        }
        let bowl = Bowl::new(best as usize % W::BOWLS);
        self.0[bowl] = Self::ABSENT;
        (best != Self::ABSENT).then_some(bowl)
    }
}

/// Extra turns first, nearest the kalah first; then moves that bank much, start near the kalah and leave
/// few replies.
#[inline(always)]
pub(crate) fn plain_score(bowl: Bowl, child: Board<impl Width>, gain: Gain) -> i32 {
    if gain.passed {
        4 * gain.net + bowl.index() as i32 - 3 * child.moves().count() as i32
    } else {
        1000 + bowl.index() as i32
    }
}
