//! The strongest search for its time: it spends its depth on the moves whose evaluation is near the window.

mod children;
mod reductions;

use children::Child;
pub(crate) use children::{Expand, Expandable};
use reductions::{MOVE, Standing, cost, reduction};

use super::{
    Algorithm, DepthEntry, DepthTranspositions,
    limits::Effort,
    root::{INFINITY, Search},
    transpositions::hash,
};
use crate::{
    board::{Board, Bowl, Width},
    search::{move_picker::MovePicker, team::Team},
    system::vector::Vector,
};

/// Below this depth a search costs less than a look at the transposition table.
const LEAST_STORED_DEPTH: i32 = 7;
/// Threads share out only the moves of boards with this much depth left.
const LEAST_SHARED_DEPTH: i32 = 24;
/// Keeps the entries apart from those of plain searches, whose depths are in whole moves.
const CONTEXT: u8 = 2;

pub(crate) struct SelectiveSearcher<'a, V, E> {
    pub vector: V,
    pub expander: E,
    pub algorithm: Algorithm,
    pub transpositions: &'a DepthTranspositions,
    pub team: Option<&'a Team>,
    pub effort: Effort<'a>,
}

impl<V: Vector, E: Expand> Search<E::Width> for SelectiveSearcher<'_, V, E> {
    fn board(&mut self, board: Board<E::Width>, depth: u32, window: (i32, i32)) -> Option<(i32, Bowl)> {
        self.best(board, MOVE * depth as i32, window)
    }

    fn only(&mut self, board: Board<E::Width>, bowl: Bowl, depth: u32) -> Option<i32> {
        let child = self.expander.child(&self.expander.play_all(board), bowl);
        self.after(&child, MOVE * depth as i32 - cost(&child), (-INFINITY, INFINITY))
    }
}

impl<V: Vector, E: Expand> SelectiveSearcher<'_, V, E> {
    /// As [`Search::board`].
    #[inline(never)]
    fn best(&mut self, board: Board<E::Width>, depth: i32, window: (i32, i32)) -> Option<(i32, Bowl)> {
        self.vector.enter(
            #[inline(always)]
            || self.recall_or_search(board, depth, window),
        )
    }

    #[inline(always)]
    fn recall_or_search(
        &mut self,
        board: Board<E::Width>,
        depth: i32,
        window: (i32, i32),
    ) -> Option<(i32, Bowl)> {
        self.effort.poll()?;
        let is_stored = depth >= LEAST_STORED_DEPTH;
        let entry = if is_stored { self.transpositions.find(board.key(), CONTEXT) } else { None };
        if let Some(entry) = entry.filter(|entry| entry.complete || i32::from(entry.depth) >= depth)
            && let Some(answer) = entry.answer(window)
        {
            self.effort.horizons += u64::from(!entry.complete);
            return Some(answer);
        }
        let (horizons, hint) = (self.effort.horizons, entry.and_then(|entry| entry.best));
        let (value, best) = self.search(board, depth, window, hint)?;
        let best = hint.filter(|_| value <= window.0).unwrap_or(best);
        if is_stored {
            let (depth, complete) = (depth.min(u8::MAX.into()) as u8, self.effort.horizons == horizons);
            let entry = DepthEntry {
                key: board.key(),
                depth,
                best: Some(best),
                context: CONTEXT,
                complete,
                ..<_>::default()
            };
            self.transpositions.store(entry.bounded(value, window));
        }
        Some((value, best))
    }

    #[inline(always)]
    fn search(
        &mut self,
        board: Board<E::Width>,
        depth: i32,
        (alpha, beta): (i32, i32),
        hint: Option<Bowl>,
    ) -> Option<(i32, Bowl)> {
        let played = self.expander.play_all(board);
        let (mut children, mut picker, mut top) =
            (E::Width::by_bowl(None), MovePicker::<E::Width>::new(), -INFINITY);
        let mut best = (-INFINITY, Bowl::default());
        for bowl in board.moves().rev() {
            let child = self.expander.child(&played, bowl);
            self.effort.nodes += 1;
            top = top.max(child.worth());
            // A move that would get no depth in any order is settled at once, which may spare the other evaluations.
            let first = Standing { is_hint: hint == Some(bowl), ..Standing::default() };
            if depth - cost(&child) <= reduction(&child, first, depth, (alpha, beta)) {
                let value = self.after(&child, 0, (alpha, beta))?;
                if value > best.0 {
                    best = (value, bowl);
                }
                if value >= beta {
                    return Some(best);
                }
                continue;
            }
            if depth > LEAST_STORED_DEPTH {
                self.transpositions.prefetch(child.board, CONTEXT);
            }
            picker.push(bowl, if first.is_hint { INFINITY } else { child.worth() });
            children[bowl] = Some(child);
        }
        let team = self.team.filter(|_| depth >= LEAST_SHARED_DEPTH);
        let (mut tried, mut put_off) = (0, E::Width::by_bowl(None));
        while best.0 < beta
            && let Some(bowl) = picker.pop()
            && let Some(child) = &children[bowl]
        {
            // A move that another thread is busy with goes to the back, once, and keeps its rank.
            let mark = || hash(child.board.mine.key(), child.board.theirs.key());
            let claimed = team.filter(|team| tried > 0 && team.claim(mark()));
            let rank = put_off[bowl].unwrap_or(tried);
            tried += 1;
            if let (Some(_), None, None, 1..) = (team, claimed, put_off[bowl], rank) {
                put_off[bowl] = Some(rank);
                picker.push(bowl, -INFINITY - rank);
                continue;
            }
            let standing = Standing { is_hint: hint == Some(bowl), rank, behind: top - child.worth() };
            let value = self.nth_move(child, standing, depth, (alpha.max(best.0), beta));
            if let Some(team) = claimed {
                team.release(mark());
            }
            if value? > best.0 {
                best = (value?, bowl);
            }
        }
        Some(best)
    }

    /// The worth of a move on a board with this much depth left. It is tried first with less depth, and a late
    /// one with a null window, and gets the rest back only if it turns out otherwise than expected.
    #[inline(always)]
    fn nth_move(
        &mut self,
        child: &Child<E::Width>,
        standing: Standing,
        depth: i32,
        (alpha, beta): (i32, i32),
    ) -> Option<i32> {
        let (reduction, depth) = (reduction(child, standing, depth, (alpha, beta)), depth - cost(child));
        let (mut reduced, is_first) = (depth - reduction, standing.rank == 0);
        let mut window =
            (alpha, if is_first || self.algorithm != Algorithm::Negascout { beta } else { alpha + 1 });
        let should_cut = is_first && child.worth() >= beta;
        loop {
            let value = self.after(child, reduced, window)?;
            let is_surprise = if should_cut { value < beta } else { value > alpha };
            if is_surprise && reduced < depth && depth > 0 {
                reduced = depth;
            } else if value > alpha && value < beta && window.1 < beta && reduced > 0 {
                window.1 = beta;
            } else {
                return Some(value);
            }
        }
    }

    /// The worth of a move, with this much depth left after it.
    #[inline(always)]
    fn after(&mut self, child: &Child<E::Width>, depth: i32, window: (i32, i32)) -> Option<i32> {
        let (alpha, beta) = child.gain.window_after(window);
        let rest = if child.upper <= alpha {
            child.upper
        } else if child.lower >= beta || child.lower == child.upper {
            child.lower
        } else if depth <= 0 {
            self.effort.horizons += 1;
            child.evaluation
        } else {
            self.best(child.board, depth, (alpha, beta))?.0
        };
        Some(child.gain.plus(rest))
    }
}
