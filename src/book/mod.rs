//! Proven values and best moves for the costly openings of the usual board.
//!
//! A book is a file of eight-byte entries in rising order:
//!
//! ```text
//! bytes 0-5  the board's number, big-endian
//! byte  6    the mover's gain, signed
//! byte  7    a best move, counted from the mover's first bowl
//! ```

mod compile;
mod oracle;
#[cfg(test)]
mod tests;

pub use compile::compile;
pub use oracle::Oracle;

use crate::{
    rules::{Board, Capture, Rules},
    tables::Index,
};

pub const BOWLS: usize = 6;
pub const STONES_A_BOWL: u32 = 4;
/// The fewest stones in play that the embedded books cover. Smaller boards are proven in a moment.
pub const LEAST_STONES: u32 = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub gain: i32,
    pub best: usize,
}

#[derive(Clone, Copy)]
pub struct Book(&'static [[u8; 8]]);

impl Book {
    pub const NONE: Book = Book(&[]);

    /// The book made by `player book`; empty for other boards.
    pub fn embedded(rules: Rules) -> Book {
        let bytes: &[u8] = match (rules.bowls(), rules.capture()) {
            (BOWLS, Capture::Empty) => include_bytes!("../../embedded/book-empty.bin"),
            (BOWLS, Capture::Opposite) => include_bytes!("../../embedded/book-opposite.bin"),
            _ => &[],
        };
        Book(bytes.as_chunks().0)
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn find(self, board: Board) -> Option<Entry> {
        if self.is_empty() || board.stones() > 2 * BOWLS as u32 * STONES_A_BOWL {
            return None;
        }
        let number = Index::of(BOWLS).number(board);
        let at = self.0.binary_search_by_key(&number, |&entry| u64::from_be_bytes(entry) >> 16).ok()?;
        let [.., gain, best] = self.0[at];
        Some(Entry { gain: i32::from(gain as i8), best: usize::from(best) })
    }
}

fn encode(board: Board, entry: Entry) -> [u8; 8] {
    (Index::of(BOWLS).number(board) << 16 | u64::from(entry.gain as u8) << 8 | entry.best as u64)
        .to_be_bytes()
}
