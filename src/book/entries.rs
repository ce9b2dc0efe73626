//! The books that the player embeds.
//!
//! A book is a file of eight-byte entries in rising order:
//!
//! ```text
//! bytes 0-5  the board's number, big-endian
//! byte  6    the mover's gain, signed
//! byte  7    a move that gains as much, counted from the mover's first bowl
//! ```

use crate::{
    board::{Board, Bowl, Rules},
    rules::Capture,
    tables::Index,
};

pub(crate) const BOWLS: usize = 6;
/// The number of a board with more would not fit an entry.
const MOST_STONES: u32 = 72;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BookEntry {
    pub gain: i32,
    pub best: Bowl,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Book {
    /// Each gain is the board's value.
    pub(super) values: &'static [[u8; 8]],
    /// Each gain is one that the mover is sure of. It may have more.
    pub(super) floors: &'static [[u8; 8]],
}

impl Book {
    /// The books made by `player book`; empty for other boards.
    pub(crate) fn embedded(rules: Rules) -> Book {
        macro_rules! book {
            ($rule:literal) => {
                Book {
                    values: include_bytes!(concat!("../../embedded/book-", $rule, ".bin")).as_chunks().0,
                    floors: include_bytes!(concat!("../../embedded/floors-", $rule, ".bin")).as_chunks().0,
                }
            };
        }
        match (rules.bowls(), rules.capture()) {
            (BOWLS, Capture::Empty) => book!("empty"),
            (BOWLS, Capture::Opposite) => book!("opposite"),
            _ => Book::default(),
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.values.is_empty()
    }

    /// A board's value, and a best move.
    pub(crate) fn find(self, board: Board) -> Option<BookEntry> {
        find_in(self.values, board)
    }

    /// A gain that the mover is sure of, and a move that keeps it.
    pub(crate) fn floor(self, board: Board) -> Option<BookEntry> {
        find_in(self.floors, board)
    }
}

fn find_in(entries: &[[u8; 8]], board: Board) -> Option<BookEntry> {
    if entries.is_empty() || board.stones() > MOST_STONES {
        return None;
    }
    let number = Index::of(BOWLS).number(board);
    let at = entries.binary_search_by_key(&number, |&entry| u64::from_be_bytes(entry) >> 16).ok()?;
    let [.., gain, best] = entries[at];
    Some(BookEntry { gain: i32::from(gain as i8), best: Bowl::new(usize::from(best)) })
}

pub(super) fn encode(entries: impl IntoIterator<Item = (Board, BookEntry)>) -> Vec<u8> {
    let mut entries = Vec::from_iter(entries.into_iter().map(|(board, entry)| {
        let number = Index::of(BOWLS).number(board);
        assert!(number >> 48 == 0 && i8::try_from(entry.gain).is_ok());
        (number << 16 | u64::from(entry.gain as u8) << 8 | entry.best.index() as u64).to_be_bytes()
    }));
    entries.sort_unstable();
    entries.concat()
}
