//! The recursion that all four algorithms share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{
    Algorithm, DepthEntry, DepthTranspositions, Limits,
    selection::{futile, reduction},
    transpositions::hash,
};
use crate::{
    eval::{Evaluator, STONE},
    rules::{Board, Bowl, Gain, MAX_BOWLS, Rules},
    search::{
        move_picker::{MovePicker, plain_score},
        team::Team,
        turn_bound::TurnBound,
    },
    system::{clock::Deadline, vector::Vector},
};

pub(super) const INFINITY: i32 = 30_000;
const NODES_BETWEEN_POLLS: u64 = 4096;
/// Below this depth a search costs less than a look at the transposition table, or than evaluating each move first.
const LEAST_STORED_DEPTH: u32 = 2;
const LEAST_EVALUATED_DEPTH: u32 = 3;
/// Threads share out only the moves of boards with this much depth left.
const LEAST_SHARED_DEPTH: u32 = 7;

pub(super) struct Searcher<'a, V> {
    vector: V,
    rules: Rules,
    pub(super) algorithm: Algorithm,
    pub(super) limits: &'a Limits<'a>,
    transpositions: &'a DepthTranspositions,
    turn_bound: Option<TurnBound>,
    deadline: &'a Deadline,
    /// The other threads of this search, and whether one of them has finished it.
    pub(super) team: Option<(&'a Team, &'a AtomicBool)>,
    pub nodes: u64,
    next_poll: u64,
    /// How often a line was cut short by the depth.
    pub(super) horizons: u64,
}

impl<'a, V: Vector> Searcher<'a, V> {
    pub(super) fn new(
        vector: V,
        rules: Rules,
        algorithm: Algorithm,
        limits: &'a Limits<'a>,
        transpositions: &'a DepthTranspositions,
        deadline: &'a Deadline,
    ) -> Self {
        let turn_bound = limits.selective.then(|| TurnBound::new(rules));
        // Shallow searches are over before a look at the clock would pay.
        let next_poll = 256;
        Searcher {
            vector,
            rules,
            algorithm,
            limits,
            transpositions,
            turn_bound,
            deadline,
            team: None,
            nodes: 0,
            next_poll,
            horizons: 0,
        }
    }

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
        let least = self.turn_bound.map_or(-reach, |bound| STONE * bound.least_gain(self.vector, child));
        let depth = depth - u32::from(gain.passed || !self.limits.selective);
        let rest = if reach <= alpha {
            reach
        } else if reach == 0 || least >= beta {
            least
        } else if let Some(gain) = self.limits.table.and_then(|table| table.gain(child)) {
            STONE * gain
        } else if depth == 0 {
            self.horizons += 1;
            observers.1.evaluate(self.vector).clamp(least, reach)
        } else if self.limits.selective
            && let Some(bound) =
                futile(observers.1.evaluate(self.vector).clamp(least, reach), depth, (alpha, beta))
        {
            self.horizons += 1;
            bound
        } else {
            self.best(child, &observers.1, depth, (alpha, beta))?.0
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
            if self.deadline.passed() || self.team.is_some_and(|(_, finished)| finished.load(Relaxed)) {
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
        u8::from(evaluator.context())
            | u8::from(self.limits.exact_depth) << 1
            | u8::from(self.limits.selective) << 2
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
        let (mut left, mut picker, mut tried) = (board.moves(), None, 0);
        if let Some(bowl) = hint {
            (best, tried) = ((self.after(board, evaluator, bowl, depth, (alpha, beta))?, bowl), 1);
        }
        let team = self.team.filter(|_| depth >= LEAST_SHARED_DEPTH && self.algorithm != Algorithm::Minimax);
        let mut put_off = [None; MAX_BOWLS];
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
            // A move that another thread is busy with goes to the back, once, and keeps its rank.
            let mark = hash(board.mine.0, board.theirs.0).wrapping_add(bowl.index() as u64);
            let claimed = team.filter(|(team, _)| tried > 0 && team.claim(mark));
            let rank = put_off[bowl].unwrap_or(tried);
            tried += 1;
            if let (Some(_), None, None, Some(picker), 1..) =
                (team, claimed, put_off[bowl], &mut picker, rank)
            {
                put_off[bowl] = Some(rank);
                picker.push(bowl, -INFINITY - rank as i32);
                continue;
            }
            let value = self.nth_move(board, evaluator, (bowl, rank), depth, (alpha.max(best.0), beta));
            if let Some((team, _)) = claimed {
                team.release(mark);
            }
            if value? > best.0 {
                best = (value?, bowl);
            }
        }
        Some(best)
    }

    /// As [`Searcher::after`], for a move that `rank` others come before. It is likely to fail, so it is tried
    /// first with a null window and less depth where the algorithm and the limits allow.
    #[inline(always)]
    fn nth_move(
        &mut self,
        board: Board,
        evaluator: &impl Evaluator,
        (bowl, rank): (Bowl, u32),
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        let (mut reduced, mut window) = (depth, (alpha, beta));
        if self.algorithm == Algorithm::Minimax {
            window = (-INFINITY, INFINITY);
        } else if rank > 0 && depth > 1 {
            reduced -= if self.limits.selective { reduction(depth, rank) } else { 0 };
            window.1 =
                if self.algorithm == Algorithm::Negascout || reduced < depth { alpha + 1 } else { beta };
        }
        loop {
            let value = self.after(board, evaluator, bowl, reduced, window)?;
            if value > alpha && reduced < depth {
                reduced = depth;
                window.1 = if self.algorithm == Algorithm::Negascout { window.1 } else { beta };
            } else if value > alpha && value < beta && window.1 < beta {
                window.1 = beta;
            } else {
                return Some(value);
            }
        }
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
