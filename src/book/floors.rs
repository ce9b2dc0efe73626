//! How the book of floors is made: the top of the proof that each side gets the value of 6,5 and of 6,6.
//!
//! It holds the boards on which a side that follows it would need too long to prove that value again in a game.

use std::collections::{BTreeMap, HashMap};

use super::{
    Oracle,
    entries::{self, BOWLS, BookEntry},
};
use crate::{
    board::{Board, Bowls},
    system::clock::Deadline,
};

const STONES_A_BOWL: [u8; 2] = [5, 6];
/// The endgame table that fits a game's memory.
const GAME_TABLE_STONES: u32 = 20;
/// A proof that is likely to take fewer nodes is left to the game, which has time for 20,000 times as many.
const LEAST_NODES: f64 = 10_000.0;

/// A board on the way down a proof.
#[derive(Clone, Copy)]
struct Step {
    board: Board,
    /// Whether the book's side is to move.
    ours: bool,
    /// What that side has still to gain.
    need: i32,
    /// Its first board is always in the book, which is how it learns its floor.
    has_moved: bool,
}

/// The book's bytes. `report` is told the entries so far.
pub(crate) fn compile(oracle: &mut Oracle, mut report: impl FnMut(usize)) -> Vec<u8> {
    let (mut entries, mut needs, mut open) = (BTreeMap::new(), HashMap::new(), Vec::new());
    for stones in STONES_A_BOWL {
        let side = Bowls::from_counts(&[stones; BOWLS]);
        let board = Board { mine: side, theirs: side };
        let value = oracle.prove(board, &Deadline::NEVER).lower;
        open.extend([(true, value), (false, -value)].map(|(ours, need)| Step {
            board,
            ours,
            need,
            has_moved: false,
        }));
        while let Some(Step { board, ours, need, has_moved }) = open.pop() {
            let is_easy = || oracle.likely_nodes_to_reach(board, need, GAME_TABLE_STONES) < LEAST_NODES;
            if needs.get(&(board, ours)).is_some_and(|&held| held >= need) || ours && has_moved && is_easy() {
                continue;
            }
            needs.insert((board, ours), need);
            let mut moves = Vec::from_iter(board.moves());
            if ours {
                let best = oracle.move_reaching(board, need, &Deadline::NEVER).expect("the value is proven");
                entries.insert(board, BookEntry { gain: need, best });
                report(entries.len());
                moves = vec![best];
            }
            open.extend(moves.into_iter().map(|bowl| {
                let (board, gain) = oracle.rules.child(board, bowl);
                let need = if ours { need - gain.net } else { need + gain.net };
                Step { board, ours: ours != gain.passed, need, has_moved: has_moved || ours }
            }));
        }
    }
    entries::encode(entries)
}
