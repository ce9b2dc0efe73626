//! The opening book: proven values and best moves for the costly openings of the usual board, and how it is made.
//!
//! A book is a file of eight-byte entries in rising order:
//!
//! ```text
//! bytes 0-5  the board's number, big-endian
//! byte  6    the mover's gain, signed
//! byte  7    a best move, counted from the mover's first bowl
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::Oracle;
use crate::{
    board::{Board, Bowl, Bowls, Rules},
    rules::Capture,
    system::clock::Deadline,
    tables::Index,
};

pub(crate) const BOWLS: usize = 6;
pub(crate) const STONES_A_BOWL: u32 = 4;
/// The fewest stones in play that the embedded books cover. Smaller boards are proven in a moment.
pub(super) const LEAST_STONES: u32 = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BookEntry {
    pub gain: i32,
    pub best: Bowl,
}

#[derive(Clone, Copy)]
pub(crate) struct Book(pub(super) &'static [[u8; 8]]);

impl Book {
    pub(crate) const NONE: Book = Book(&[]);

    /// The book made by `player book`; empty for other boards.
    pub(crate) fn embedded(rules: Rules) -> Book {
        let bytes: &[u8] = match (rules.bowls(), rules.capture()) {
            (BOWLS, Capture::Empty) => include_bytes!("../../embedded/book-empty.bin"),
            (BOWLS, Capture::Opposite) => include_bytes!("../../embedded/book-opposite.bin"),
            _ => &[],
        };
        Book(bytes.as_chunks().0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn find(self, board: Board) -> Option<BookEntry> {
        if self.is_empty() || board.stones() > 2 * BOWLS as u32 * STONES_A_BOWL {
            return None;
        }
        let number = Index::of(BOWLS).number(board);
        let at = self.0.binary_search_by_key(&number, |&entry| u64::from_be_bytes(entry) >> 16).ok()?;
        let [.., gain, best] = self.0[at];
        Some(BookEntry { gain: i32::from(gain as i8), best: Bowl::new(usize::from(best)) })
    }
}

pub(super) fn encode(board: Board, entry: BookEntry) -> [u8; 8] {
    let number = Index::of(BOWLS).number(board);
    debug_assert!(number >> 48 == 0 && i8::try_from(entry.gain).is_ok());
    (number << 16 | u64::from(entry.gain as u8) << 8 | entry.best.index() as u64).to_be_bytes()
}

/// The book's bytes. It holds every board with at least [`LEAST_STONES`] in play on which a side that
/// follows the book is to move, whatever the other side plays. `report` is told the entries so far.
pub(crate) fn compile(oracle: &mut Oracle, mut report: impl FnMut(usize)) -> Vec<u8> {
    let side = Bowls::from_counts(&[STONES_A_BOWL as u8; BOWLS]);
    let start = Board { mine: side, theirs: side };
    let mut entries = BTreeMap::new();
    // Each board is paired with whether the book's side is to move. Depth first, so that a proof is
    // still in the tables when the boards behind it come up.
    let (mut open, mut seen) = (vec![(start, false), (start, true)], BTreeSet::new());
    while let Some((board, ours)) = open.pop() {
        if board.stones() < LEAST_STONES || !seen.insert((board, ours)) {
            continue;
        }
        let mut moves: Vec<_> = board.moves().collect();
        if ours {
            let gain = oracle.prove(board, &Deadline::NEVER).lower;
            let best = oracle.move_reaching(board, gain, &Deadline::NEVER).expect("a proven gain has a move");
            entries.insert(board, BookEntry { gain, best });
            report(entries.len());
            moves = vec![best];
        }
        open.extend(
            moves
                .into_iter()
                .map(|bowl| oracle.rules.child(board, bowl))
                .map(|(child, gain)| (child, ours != gain.passed)),
        );
    }
    let mut entries: Vec<_> = entries.into_iter().map(|(board, entry)| encode(board, entry)).collect();
    entries.sort_unstable();
    entries.concat()
}
