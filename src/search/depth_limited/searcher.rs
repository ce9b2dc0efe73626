//! The recursion that all four algorithms share.

use super::{Algorithm, DepthEntry, DepthTranspositions, Limits};
use crate::{
    eval::{Evaluator, STONE},
    rules::{Board, Bowl, Gain, Rules},
    search::move_picker::{MovePicker, plain_score},
    system::{clock::Deadline, vector::Vector},
};

pub(super) const INFINITY: i32 = 30_000;
const NODES_BETWEEN_POLLS: u64 = 4096;
/// Below this depth a search costs less than a look at the transposition table, or than evaluating each move first.
const LEAST_STORED_DEPTH: u32 = 2;
const LEAST_EVALUATED_DEPTH: u32 = 3;

pub(super) struct Searcher<'a, V> {
    pub vector: V,
    pub rules: Rules,
    pub algorithm: Algorithm,
    pub limits: &'a Limits<'a>,
    pub transpositions: &'a mut DepthTranspositions,
    pub deadline: &'a Deadline,
    pub nodes: u64,
    pub next_poll: u64,
    /// How often a line was cut short by the depth.
    pub horizons: u64,
}

impl<V: Vector> Searcher<'_, V> {
    /// The worth of sowing `bowl`, looking `depth` moves ahead in all. The window is as in [`Searcher::best`].
    #[inline(always)]
    pub(super) fn after(
        &mut self,
        board: Board,
        evaluator: &impl Evaluator,
        bowl: Bowl,
        depth: u32,
        window: (i32, i32),
    ) -> Option<i32> {
        self.nodes += 1;
        let mut observers = (Gain::default(), *evaluator);
        let child = self.rules.play(board, bowl, &mut observers);
        let gain = observers.0.scaled(STONE);
        let reach = STONE * child.stones() as i32;
        let (alpha, beta) = match gain.passed {
            true => (gain.net - window.1, gain.net - window.0),
            false => (window.0 - gain.net, window.1 - gain.net),
        };
        let rest = if reach <= alpha {
            reach
        } else if reach == 0 || -reach >= beta {
            -reach
        } else if let Some(gain) = self.limits.table.and_then(|table| table.gain(child)) {
            STONE * gain
        } else if depth <= 1 {
            self.horizons += 1;
            observers.1.evaluate(self.vector).clamp(-reach, reach)
        } else {
            self.best(child, &observers.1, depth - 1, (alpha, beta))?.0
        };
        Some(gain.plus(rest))
    }

    /// The mover's gain and a move for it. The gain is exact strictly inside the window; at or below it,
    /// an upper bound; at or above it, a lower bound. None if the deadline passed.
    #[inline(never)]
    pub(super) fn best(
        &mut self,
        board: Board,
        evaluator: &impl Evaluator,
        depth: u32,
        window: (i32, i32),
    ) -> Option<(i32, Bowl)> {
        self.vector.enter(
            #[inline(always)]
            || self.recall_or_search(board, evaluator, depth, window),
        )
    }

    #[inline(always)]
    fn recall_or_search(
        &mut self,
        board: Board,
        evaluator: &impl Evaluator,
        depth: u32,
        window: (i32, i32),
    ) -> Option<(i32, Bowl)> {
        if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + NODES_BETWEEN_POLLS;
            if self.deadline.passed() {
                return None;
            }
        }
        if depth < LEAST_STORED_DEPTH || self.algorithm == Algorithm::Minimax {
            return self.search(board, evaluator, depth, window, None);
        }
        let context = self.context(evaluator);
        let entry = self.transpositions.find(board, context);
        if let Some(entry) = entry.filter(|entry| self.answers(entry, depth)) {
            let (lower, upper) = (i32::from(entry.lower), i32::from(entry.upper));
            if lower >= window.1 || upper <= window.0 || lower == upper {
                self.horizons += u64::from(!entry.complete);
                return Some((if lower >= window.1 { lower } else { upper }, entry.best.unwrap_or_default()));
            }
        }
        let (horizons, hint) = (self.horizons, entry.and_then(|entry| entry.best));
        let (value, best) = self.search(board, evaluator, depth, window, hint)?;
        let lower = if value > window.0 { value } else { -INFINITY } as i16;
        let upper = if value < window.1 { value } else { INFINITY } as i16;
        let (best, complete) =
            (hint.filter(|_| value <= window.0).unwrap_or(best), self.horizons == horizons);
        debug_assert!(value.abs() < INFINITY && u8::try_from(depth).is_ok());
        self.transpositions.store(DepthEntry {
            board,
            lower,
            upper,
            depth: depth as u8,
            best: Some(best),
            context,
            complete,
        });
        Some((value, best))
    }

    /// What a transposition table entry depends on besides its board.
    #[inline(always)]
    fn context(&self, evaluator: &impl Evaluator) -> u8 {
        u8::from(evaluator.context()) | u8::from(self.limits.exact_depth) << 1
    }

    #[inline(always)]
    fn answers(&self, entry: &DepthEntry, depth: u32) -> bool {
        let stored = u32::from(entry.depth);
        stored == depth || if stored < depth { entry.complete } else { !self.limits.exact_depth }
    }

    #[inline(always)]
    fn search(
        &mut self,
        board: Board,
        evaluator: &impl Evaluator,
        depth: u32,
        (alpha, beta): (i32, i32),
        hint: Option<Bowl>,
    ) -> Option<(i32, Bowl)> {
        let mut best = (-INFINITY, Bowl::default());
        let (mut left, mut picker) = (board.moves(), None);
        if let Some(bowl) = hint {
            best = (self.after(board, evaluator, bowl, depth, (alpha, beta))?, bowl);
        }
        while best.0 < beta || self.algorithm == Algorithm::Minimax {
            let next = if depth == 1 || self.algorithm == Algorithm::Minimax {
                left.next_back()
            } else {
                if picker.is_none() {
                    picker = Some(self.scored(board, evaluator, depth, hint));
                }
                picker.as_mut().and_then(MovePicker::pop)
            };
            let Some(bowl) = next else { break };
            let floor = alpha.max(best.0);
            let scouts =
                self.algorithm == Algorithm::Negascout && best.0 > -INFINITY && depth > 1 && floor + 1 < beta;
            let mut window = match self.algorithm {
                Algorithm::Minimax => (-INFINITY, INFINITY),
                _ => (floor, if scouts { floor + 1 } else { beta }),
            };
            let value = loop {
                let value = self.after(board, evaluator, bowl, depth, window)?;
                if !(scouts && window.1 < beta && floor < value && value < beta) {
                    break value;
                }
                window = (floor, beta);
            };
            if value > best.0 {
                best = (value, bowl);
            }
        }
        Some(best)
    }

    #[inline(always)]
    fn scored(
        &self,
        board: Board,
        evaluator: &impl Evaluator,
        depth: u32,
        skipped: Option<Bowl>,
    ) -> MovePicker {
        let mut picker = MovePicker::EMPTY;
        for bowl in board.moves().filter(|&bowl| Some(bowl) != skipped) {
            let (child, gain) = self.rules.child(board, bowl);
            let mut score = plain_score(bowl, child, gain);
            if depth >= LEAST_EVALUATED_DEPTH {
                let mut evaluator = *evaluator;
                self.rules.play(board, bowl, &mut evaluator);
                self.transpositions.prefetch(child, self.context(&evaluator));
                score = score.min(2 * STONE + bowl.index() as i32)
                    + gain.scaled(STONE).plus(evaluator.evaluate(self.vector));
            }
            picker.push(bowl, score);
        }
        picker
    }
}
