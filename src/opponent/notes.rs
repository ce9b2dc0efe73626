//! What is remembered of the boards met, from pass to pass and from move to move.

use std::collections::HashMap;

use super::{
    belief::Chances,
    fixed_depth::{BowlSet, Habit, Imitator},
};
use crate::{
    book::Oracle,
    eval::STONE,
    rules::{Board, MAX_BOWLS, Rules},
    search::{lookahead::Question, proof::affordable_bytes},
    system::clock::Deadline,
};

/// Bytes for each board remembered, with the map's slack and growth.
const BYTES_A_BOARD: usize = 192;
/// Turns the seconds of one proof into the lookahead nodes that proving every move is worth.
const NODES_OF_PROVING_ALL_A_SECOND: f64 = 5e7;

pub struct Notes {
    pub imitator: Imitator,
    /// With the nodes that they took; infinite if they are proven.
    gains: HashMap<Board, (Chances, f32)>,
    choices: HashMap<(Board, Habit), BowlSet>,
    most_boards: usize,
    memo_bytes: usize,
}

impl Notes {
    pub fn new(rules: Rules, bytes: usize) -> Notes {
        let (imitator, most_boards) = (Imitator::new(rules), bytes / 3 * 2 / BYTES_A_BOARD);
        Notes { imitator, gains: HashMap::new(), choices: HashMap::new(), most_boards, memo_bytes: bytes / 4 }
    }

    /// Drops the boards that can no longer come up, and grows the imitator's memo if time allows.
    pub fn make_room(&mut self, board: Board, deadline: &Deadline) {
        self.imitator.memo.grow(self.memo_bytes.min(affordable_bytes(deadline.left(), 0.05) as usize));
        self.gains.retain(|known, _| known.stones() <= board.stones());
        self.choices.retain(|(known, _), _| known.stones() <= board.stones());
        if self.gains.len() + self.choices.len() > self.most_boards / 2 {
            self.gains.clear();
            self.choices.clear();
        }
    }

    pub fn is_full(&self) -> bool {
        self.gains.len() + self.choices.len() >= self.most_boards
    }

    /// What each move is thought to gain under perfect play, after about `nodes` of looking ahead, or of
    /// proof if that is enough for one. Minus infinity for an empty bowl.
    pub fn gains(&mut self, oracle: &mut Oracle, board: Board, nodes: f32, deadline: &Deadline) -> Chances {
        if let Some(&(gains, _)) = self.gains.get(&board).filter(|(_, spent)| 3.0 * spent >= nodes) {
            return gains;
        }
        let provable =
            oracle.prover.likely_seconds(board) * NODES_OF_PROVING_ALL_A_SECOND <= f64::from(nodes);
        let depth = (nodes / 40.0).log(1.95).clamp(3.0, 16.0) as u32;
        let (mut gains, mut all_exact) = ([f32::NEG_INFINITY; MAX_BOWLS], true);
        for bowl in board.moves() {
            let known = if provable {
                oracle.prove_after(board, bowl, deadline)
            } else {
                oracle.known_after(board, bowl)
            };
            gains[bowl] = known.lower as f32;
            if !known.is_exact() {
                let estimate = oracle.lookahead.after(
                    board,
                    bowl,
                    Question::up_to(depth, oracle.prover.table()),
                    deadline,
                );
                gains[bowl] =
                    (estimate.value as f32 / STONE as f32).clamp(known.lower as f32, known.upper as f32);
                all_exact = false;
            }
        }
        if !deadline.passed() {
            self.gains.insert(board, (gains, if all_exact { f32::INFINITY } else { nodes }));
        }
        gains
    }

    pub fn best_moves(&mut self, board: Board, habit: Habit, deadline: &Deadline) -> Option<BowlSet> {
        if let Some(&known) = self.choices.get(&(board, habit)) {
            return Some(known);
        }
        let best = self.imitator.best_moves(board, habit, deadline)?;
        self.choices.insert((board, habit), best);
        Some(best)
    }
}

pub fn best_of(gains: &Chances) -> f32 {
    gains.iter().copied().fold(f32::NEG_INFINITY, f32::max)
}

/// The nodes that imitating a habit takes, roughly.
pub fn imitation_nodes(habit: Habit, board: Board) -> f32 {
    let growth = 1.25 + 0.4 * (board.stones() as f32 / 44.0).min(1.2);
    15.0 * growth.powi(i32::from(habit.depth))
}
