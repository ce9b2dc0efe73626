//! The textbook search: every line gets the same depth, and the deltas of each move update the evaluation.

use super::{
    Algorithm, DepthEntry, DepthTranspositions, Limits,
    limits::Effort,
    root::{INFINITY, Search},
};
use crate::{
    board::{Board, Bowl, Gain, Observer, Rules, Width},
    eval::{Evaluator, STONE},
    search::move_picker::{MovePicker, plain_score},
    system::vector::Vector,
};

/// Below this depth a search costs less than a look at the transposition table, or than evaluating each move first.
const LEAST_STORED_DEPTH: u32 = 2;
const LEAST_EVALUATED_DEPTH: u32 = 3;

pub(super) struct PlainSearcher<'a, V> {
    pub vector: V,
    pub rules: Rules,
    pub algorithm: Algorithm,
    pub limits: &'a Limits<'a>,
    pub transpositions: &'a DepthTranspositions,
    pub effort: Effort<'a>,
}

/// A searcher, with the evaluator of the root.
impl<V: Vector, W: Width, E: Evaluator + Observer<W>> Search<W> for (&mut PlainSearcher<'_, V>, E) {
    fn board(&mut self, board: Board<W>, depth: u32, window: (i32, i32)) -> Option<(i32, Bowl)> {
        self.0.best(board, &self.1, depth, window)
    }

    fn only(&mut self, board: Board<W>, bowl: Bowl, depth: u32) -> Option<i32> {
        self.0.after(board, &self.1, bowl, depth, (-INFINITY, INFINITY))
    }
}

impl<V: Vector> PlainSearcher<'_, V> {
    /// The worth of sowing `bowl`, looking `depth` moves ahead in all. The window is as in [`Search::board`].
    #[inline(always)]
    fn after<W: Width>(
        &mut self,
        board: Board<W>,
        evaluator: &(impl Evaluator + Observer<W>),
        bowl: Bowl,
        depth: u32,
        window: (i32, i32),
    ) -> Option<i32> {
        self.effort.nodes += 1;
        let mut observers = (Gain::default(), *evaluator);
        let child = self.rules.play(board, bowl, &mut observers);
        let gain = observers.0.scaled(STONE);
        let (reach, (alpha, beta)) = (STONE * child.stones() as i32, gain.window_after(window));
        let rest = if reach <= alpha {
            reach
        } else if reach == 0 || -reach >= beta {
            -reach
        } else if let Some(gain) = self.limits.table.and_then(|table| table.gain(self.rules.packed(child)?)) {
            STONE * gain
        } else if depth == 1 {
            self.effort.horizons += 1;
            observers.1.evaluate(self.vector, child.stones()).clamp(-reach, reach)
        } else {
            self.best(child, &observers.1, depth - 1, (alpha, beta))?.0
        };
        Some(gain.plus(rest))
    }

    #[inline(never)]
    fn best<W: Width>(
        &mut self,
        board: Board<W>,
        evaluator: &(impl Evaluator + Observer<W>),
        depth: u32,
        window: (i32, i32),
    ) -> Option<(i32, Bowl)> {
        self.vector.enter(
            #[inline(always)]
            || self.recall_or_search(board, evaluator, depth, window),
        )
    }

    #[inline(always)]
    fn recall_or_search<W: Width>(
        &mut self,
        board: Board<W>,
        evaluator: &(impl Evaluator + Observer<W>),
        depth: u32,
        window: (i32, i32),
    ) -> Option<(i32, Bowl)> {
        self.effort.poll()?;
        if depth < LEAST_STORED_DEPTH || self.algorithm == Algorithm::Minimax {
            return self.search(board, evaluator, depth, window, None);
        }
        let key = board.key();
        let entry = self.transpositions.find(key, self.context());
        if let Some(entry) = entry.filter(|entry| self.answers(entry, depth))
            && let Some(answer) = entry.answer(window)
        {
            self.effort.horizons += u64::from(!entry.complete);
            return Some(answer);
        }
        let (horizons, hint) = (self.effort.horizons, entry.and_then(|entry| entry.best));
        let (value, best) = self.search(board, evaluator, depth, window, hint)?;
        let (best, complete) =
            (hint.filter(|_| value <= window.0).unwrap_or(best), self.effort.horizons == horizons);
        debug_assert!(u8::try_from(depth).is_ok());
        let (depth, context) = (depth as u8, self.context());
        let entry = DepthEntry { key, depth, best: Some(best), context, complete, ..<_>::default() };
        self.transpositions.store(entry.bounded(value, window));
        Some((value, best))
    }

    /// What a transposition table entry depends on besides its board.
    #[inline(always)]
    fn context(&self) -> u8 {
        self.limits.exact_depth.into()
    }

    #[inline(always)]
    fn answers(&self, entry: &DepthEntry, depth: u32) -> bool {
        let stored = u32::from(entry.depth);
        stored == depth || if stored < depth { entry.complete } else { !self.limits.exact_depth }
    }

    #[inline(always)]
    fn search<W: Width>(
        &mut self,
        board: Board<W>,
        evaluator: &(impl Evaluator + Observer<W>),
        depth: u32,
        (alpha, beta): (i32, i32),
        hint: Option<Bowl>,
    ) -> Option<(i32, Bowl)> {
        let mut best = (-INFINITY, Bowl::default());
        let (mut left, mut picker, mut is_first) = (board.moves(), None, hint.is_none());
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
            let alpha = alpha.max(best.0);
            // A later move is likely to fail, which a null window shows most cheaply.
            let (mut window, widest) = match self.algorithm {
                Algorithm::Minimax => ((-INFINITY, INFINITY), INFINITY),
                Algorithm::Negascout if !is_first && depth > 1 => ((alpha, alpha + 1), beta),
                _ => ((alpha, beta), beta),
            };
            let value = loop {
                match self.after(board, evaluator, bowl, depth, window)? {
                    value if value > alpha && value < beta && window.1 < widest => window.1 = widest,
                    value => break value,
                }
            };
            if value > best.0 {
                best = (value, bowl);
            }
            is_first = false;
        }
        Some(best)
    }

    #[cfg_attr(optimised, inline(always))]
    fn scored<W: Width>(
        &self,
        board: Board<W>,
        evaluator: &(impl Evaluator + Observer<W>),
        depth: u32,
        skipped: Option<Bowl>,
    ) -> MovePicker<W> {
        let mut picker = MovePicker::new();
        for bowl in board.moves().filter(|&bowl| Some(bowl) != skipped) {
            let (child, gain) = self.rules.child(board, bowl);
            let mut score = plain_score(bowl, child, gain);
            if depth >= LEAST_EVALUATED_DEPTH {
                let mut evaluator = *evaluator;
                self.rules.play(board, bowl, &mut evaluator);
                self.transpositions.prefetch(child, self.context());
                score = score.min(2 * STONE + bowl.index() as i32)
                    + gain.scaled(STONE).plus(evaluator.evaluate(self.vector, child.stones()));
            }
            picker.push(bowl, score);
        }
        picker
    }
}
