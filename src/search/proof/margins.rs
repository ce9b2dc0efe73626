//! Orders the moves of a high node by how far each seems to pass the need.
//!
//! The wider the margin, the smaller the proof. A short search tells that better than the order network,
//! which learns from small proofs only, and it costs little beside the subtree of a high node.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::order::LOGIT;
use crate::{
    eval::{
        Learned, STONE,
        learned::{self, ValueNetwork},
    },
    rules::{Board, MAX_BOWLS, Rules},
    search::{
        depth_limited::{Algorithm, DepthTranspositions, INFINITY, Limits, Searcher},
        move_picker::MovePicker,
    },
    system::{clock::Deadline, vector::Vector},
};

/// What a sixteenth of a stone adds to a move's score: 0.45 of a logit for each stone.
const WEIGHT: i32 = LOGIT * 45 / 100 / STONE;
/// Moves that seem to miss the need by this many stones are not told apart.
const HOPELESS: i32 = 4;
const DEEPEST: i32 = 18;
/// From this height, a test keeps its first order until it is decided.
const LEAST_KEPT_HEIGHT: i32 = 26;

/// A board under test.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub need: i32,
    /// The stones to be banked before the endgame table or the score decides the test.
    pub height: i32,
}

type Scores = [i32; MAX_BOWLS];

pub(super) struct Margins {
    rules: Rules,
    network: &'static ValueNetwork,
    pub transpositions: DepthTranspositions,
    /// A search may come out differently each time. Without these, threads would disagree on the first
    /// move, and a test that is taken up again could drop a move whose proof is half done.
    kept: Mutex<HashMap<(Board, i32), Scores>>,
}

impl Margins {
    /// None for a board that has no learned evaluation.
    pub(super) fn new(rules: Rules) -> Option<Margins> {
        let network = learned::embedded(rules.bowls())?;
        Some(Margins { rules, network, transpositions: DepthTranspositions::new(), kept: Mutex::default() })
    }

    /// Adds each move's margin to its score, and the nodes searched to `nodes`. None if the deadline passed.
    #[inline(never)]
    pub(super) fn reorder(
        &self,
        vector: impl Vector,
        node: Node,
        mut moves: MovePicker,
        deadline: &Deadline,
        nodes: &mut u64,
    ) -> Option<MovePicker> {
        let (key, is_kept) = ((node.board, node.need), node.height >= LEAST_KEPT_HEIGHT);
        let scores = match is_kept.then(|| self.kept().get(&key).copied()).flatten() {
            Some(scores) => scores,
            None => {
                let scores = self.search(vector, node, moves, deadline, nodes)?;
                if is_kept { *self.kept().entry(key).or_insert(scores) } else { scores }
            }
        };
        let mut reordered = MovePicker::EMPTY;
        while let Some(bowl) = moves.pop() {
            reordered.push(bowl, scores[bowl]);
        }
        Some(reordered)
    }

    /// Drops the order of a test that is decided.
    #[inline(always)]
    pub(super) fn forget(&self, node: Node) {
        if node.height >= LEAST_KEPT_HEIGHT {
            self.kept().remove(&(node.board, node.need));
        }
    }

    pub(super) fn forget_all(&self) {
        self.kept().clear();
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<(Board, i32), Scores>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn search(
        &self,
        vector: impl Vector,
        Node { board, need, height }: Node,
        mut moves: MovePicker,
        deadline: &Deadline,
        nodes: &mut u64,
    ) -> Option<Scores> {
        let limits = Limits::selective(((height - 12) / 2).clamp(1, DEEPEST) as u32, None);
        let mut searcher =
            Searcher::new(vector, self.rules, Algorithm::AlphaBeta, &limits, &self.transpositions, deadline);
        let evaluator = Learned::of(self.network, self.rules, board, false);
        let (mut scores, mut top) = ([-WEIGHT * INFINITY; MAX_BOWLS], None);
        while let Some((bowl, score)) = moves.pop_scored() {
            // Only a move that beats the best so far needs an exact value.
            let to_beat = top.map_or(-INFINITY, |top: i32| (top - score) / WEIGHT);
            let alpha = to_beat.clamp(STONE * (need - HOPELESS), INFINITY / 2);
            let value = searcher.after(board, &evaluator, bowl, limits.depth, (alpha, INFINITY))?;
            scores[bowl] = score + WEIGHT * value;
            top = top.max(Some(scores[bowl]));
        }
        *nodes += searcher.nodes;
        Some(scores)
    }
}
