//! Chooses the boards of a book and proves them.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Oracle,
    file::{BOWLS, BookEntry, LEAST_STONES, STONES_A_BOWL, encode},
};
use crate::{
    rules::{Board, Bowls},
    system::clock::Deadline,
};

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
