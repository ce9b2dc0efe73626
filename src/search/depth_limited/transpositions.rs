//! The transposition table of a depth-limited search. It keeps whole boards, so it never mistakes one.

use crate::{
    rules::{Board, Bowl},
    system::pages::prefetch,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct DepthEntry {
    pub board: Board,
    pub lower: i16,
    pub upper: i16,
    pub depth: u8,
    pub best: Option<Bowl>,
    /// Whatever else the value depends on, such as the evaluation.
    pub context: u8,
    /// No line behind the bounds was cut short by the depth.
    pub complete: bool,
}

pub(crate) struct DepthTranspositions {
    entries: Vec<DepthEntry>,
}

impl DepthTranspositions {
    const LEAST_ENTRIES: usize = 1 << 8;

    pub(crate) fn new() -> DepthTranspositions {
        DepthTranspositions { entries: vec![DepthEntry::default(); Self::LEAST_ENTRIES] }
    }

    /// Grows to at most `bytes`, if that is much more than it has and the system has it.
    pub(crate) fn grow(&mut self, bytes: usize) {
        let (len, mut entries) = (bytes / size_of::<DepthEntry>(), Vec::new());
        if len >= 3 * self.entries.len() && entries.try_reserve_exact(len).is_ok() {
            entries.resize(len, DepthEntry::default());
            let old = std::mem::replace(&mut self.entries, entries);
            old.into_iter().filter(|entry| entry.depth > 0).for_each(|entry| self.store(entry));
        }
    }

    #[inline(always)]
    fn place(&self, board: Board, context: u8) -> usize {
        let mixed = board.mine.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ board.theirs.0;
        let hash = mixed.wrapping_add(u64::from(context)).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((u128::from(hash) * self.entries.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, board: Board, context: u8) {
        prefetch(self.entries.as_ptr().wrapping_add(self.place(board, context)));
    }

    #[inline(always)]
    pub(crate) fn find(&self, board: Board, context: u8) -> Option<DepthEntry> {
        let entry = self.entries[self.place(board, context)];
        (entry.board == board && entry.context == context).then_some(entry)
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, entry: DepthEntry) {
        let place = self.place(entry.board, entry.context);
        self.entries[place] = entry;
    }
}
