//! How the book of the usual board is made: proven values and best moves for its costly openings.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Oracle,
    entries::{self, BOWLS, BookEntry},
};
use crate::{
    board::{Board, Bowls},
    system::clock::Deadline,
};

pub(crate) const STONES_A_BOWL: u32 = 4;
/// The fewest stones in play that it covers. Smaller boards are proven in a moment.
pub(super) const LEAST_STONES: u32 = 36;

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
    entries::encode(entries)
}
