//! Proven values and best moves for the costly openings of the usual board.
//!
//! A book is a file of eight-byte entries in rising order:
//!
//! ```text
//! bytes 0-5  the board's number, big-endian
//! byte  6    the mover's gain, signed
//! byte  7    a best move, counted from the mover's first bowl
//! ```

use crate::{
    rules::{Board, Bowl, Capture, Rules},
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
