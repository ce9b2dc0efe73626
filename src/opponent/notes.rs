//! What is remembered of the boards met, from pass to pass and from move to move.

use std::collections::HashMap;

use super::{
    belief::Chances,
    fixed_depth::{BowlSet, Habit, Imitator},
    foresight::LAB,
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

pub struct Notes {
    pub imitator: Imitator,
    gains: HashMap<Board, Chances>,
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

    /// What each move is thought to gain under perfect play; minus infinity for an empty bowl.
    pub fn gains(&mut self, oracle: &mut Oracle, board: Board) -> Chances {
        *self.gains.entry(board).or_insert_with(|| {
            let mut gains = [f32::NEG_INFINITY; MAX_BOWLS];
            for bowl in board.moves() {
                let known = oracle.known_after(board, bowl);
                gains[bowl] = known.lower as f32;
                if !known.is_exact() {
                    let question = Question::up_to(LAB.judge as u32, oracle.prover.table());
                    let estimate = oracle.lookahead.after(board, bowl, question, &Deadline::NEVER);
                    gains[bowl] =
                        (estimate.value as f32 / STONE as f32).clamp(known.lower as f32, known.upper as f32);
                }
            }
            gains
        })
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
