//! One thread's null-window search, and how it searches small nodes, which are nearly all.
//!
//! Each node comes with a claim of who wins it, and the size of that proof. Both are estimates. They choose the
//! order of the moves and how much is spent on it, and never the result.

mod big;

use std::{
    collections::HashMap,
    hint::select_unpredictable,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{
    Bounds, Claim, Goal,
    children::{Children, Expander},
    lookahead,
    order::{self, BIT, Size},
    tables::Tables,
    valuer::Valuer,
};
use crate::{
    board::{Bowl, PACKED_BOWLS},
    search::team::Team,
    system::{clock::Deadline, vector::Vector},
};

const NODES_BETWEEN_POLLS: u64 = 512;
/// A smaller node costs less to search again than to find in the transposition table.
const LEAST_STORED: Size = 7 * BIT / 2;
/// The loser's moves all have to be searched. In a smaller node their order makes next to no difference.
const LEAST_ORDERED_LOSS: Size = 9 * BIT / 2;
const LEAST_BIG: Size = 9 * BIT;

/// What the search of a node came to.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Missed,
    Reached,
    Stopped,
}

impl From<bool> for Outcome {
    #[inline(always)]
    fn from(is_reached: bool) -> Outcome {
        if is_reached { Outcome::Reached } else { Outcome::Missed }
    }
}

impl Outcome {
    #[inline(always)]
    fn is_reached(self) -> Option<bool> {
        (self != Outcome::Stopped).then_some(self == Outcome::Reached)
    }
}

pub(super) struct ProofSearcher<'a, V> {
    expander: Expander<'a, V>,
    valuer: Valuer,
    tables: Tables<'a>,
    kept: &'a KeptOrders,
    deadline: &'a Deadline,
    pub team: Option<&'a Team>,
    /// The goals that this thread is inside and shares with others, outermost first, with their boards' numbers.
    path: Vec<(Goal, u64)>,
    /// While unwinding: how many goals of `path` stay open.
    unwind_to: usize,
    pub nodes: u64,
    node_limit: u64,
    next_poll: u64,
}

impl<'a, V: Vector> ProofSearcher<'a, V> {
    /// It stops when the deadline passes or after `most_nodes`. What was proven on the way is kept.
    pub(super) fn new(
        vector: V,
        valuer: Valuer,
        tables: Tables<'a>,
        kept: &'a KeptOrders,
        deadline: &'a Deadline,
        most_nodes: u64,
    ) -> Self {
        let rules = valuer.rules;
        ProofSearcher {
            expander: Expander::new(vector, rules, tables.endgame, order::embedded(rules.bowls())),
            valuer,
            tables,
            kept,
            deadline,
            team: None,
            path: Vec::new(),
            unwind_to: 0,
            nodes: 0,
            node_limit: most_nodes,
            next_poll: most_nodes.min(NODES_BETWEEN_POLLS),
        }
    }

    /// Whether the goal is reached. None if the search was stopped.
    pub(super) fn test(&mut self, goal: Goal) -> Option<bool> {
        self.search_big(Claim { goal, mover_wins: true }, self.expander.ceiling(goal)).is_reached()
    }

    /// A move that reaches the goal. None if there is none, or if the search was stopped.
    pub(super) fn find_move(&mut self, goal: Goal) -> Option<Bowl> {
        self.try_big_moves(Claim { goal, mover_wins: true }, self.expander.ceiling(goal))?
    }

    /// Whether a move reaches its parent's goal. None if the search was stopped.
    #[inline(always)]
    fn try_move(
        &mut self,
        children: &Children,
        bowl: Bowl,
        (parent_wins, size): (bool, Size),
    ) -> Option<bool> {
        let claim = children.claim(bowl, parent_wins);
        let outcome =
            if size < LEAST_BIG { self.search_small(claim, size) } else { self.search_big(claim, size) };
        Some(children.succeeds(bowl, outcome.is_reached()?))
    }

    #[inline(always)]
    fn search_small(&mut self, Claim { goal, mover_wins }: Claim, size: Size) -> Outcome {
        self.expander.vector.enter(
            #[inline(always)]
            move || self.try_small_moves(Claim { goal, mover_wins }, size),
        )
    }

    /// Few small nodes are met twice, so the table is asked only after the moves are played, when its answer has
    /// arrived.
    #[inline(always)]
    fn try_small_moves(&mut self, Claim { goal, mover_wins }: Claim, size: Size) -> Outcome {
        let nodes_before = self.nodes;
        if !self.count_node() {
            return Outcome::Stopped;
        }
        let number = (size >= LEAST_STORED).then(
            #[inline(always)]
            || self.tables.prefetched_number(goal.board),
        );
        let (mut children, wants_order) = (Children::default(), mover_wins || size >= LEAST_ORDERED_LOSS);
        // Even a mover that is thought lost is ordered as if to win: if it does, a cheap proof of that matters most.
        let to_win = Claim { goal, mover_wins: true };
        let found =
            self.expander.expand(to_win, &mut children, |open| wants_order && open.has_choice(), |_| ());
        if found.is_some() {
            return Outcome::Reached;
        }
        let mut bounds = Bounds::widest(goal.board);
        if let Some(number) = number {
            bounds = self.tables.stored(goal.stones, number);
            if let Some(is_reached) = goal.decided_by(bounds) {
                return is_reached.into();
            }
        }
        let (has_choice, mut is_reached) = (children.open.has_choice(), false);
        let is_ordered = wants_order && has_choice;
        if is_ordered && size >= lookahead::LEAST_SIZE {
            self.nodes += lookahead::correct(&self.expander, &mut children, mover_wins, size);
        }
        while !is_reached
            && let Some(bowl) = if is_ordered { children.smallest() } else { children.open.clone().next() }
        {
            children.open.remove(bowl);
            let forecast = match is_ordered {
                true => forecast(children.sizes[bowl], mover_wins, size),
                // About three moves share a node, and a forced move keeps nearly all of it.
                false => (mover_wins, size - if has_choice { 3 * BIT / 2 } else { BIT / 4 }),
            };
            let Some(succeeds) = self.try_move(&children, bowl, forecast) else { return Outcome::Stopped };
            is_reached = succeeds;
        }
        if let Some(number) = number {
            bounds.narrow(goal.gain(), is_reached);
            self.tables.store(goal.stones, number, bounds, self.nodes - nodes_before);
        }
        is_reached.into()
    }

    /// False if the search has to stop.
    #[inline(always)]
    fn count_node(&mut self) -> bool {
        if self.nodes >= self.next_poll && self.must_unwind() {
            return false;
        }
        self.nodes += 1;
        true
    }

    /// True if time or nodes have run out, or another thread has decided a goal that this one is inside.
    #[cold]
    fn must_unwind(&mut self) -> bool {
        self.next_poll = self.node_limit.min(self.nodes + NODES_BETWEEN_POLLS);
        let decided = |&(goal, number): &(Goal, u64)| {
            goal.decided_by(self.tables.stored(goal.stones, number)).is_some()
        };
        let out_of_means = self.nodes >= self.node_limit || self.deadline.passed();
        let target = if out_of_means { Some(0) } else { self.path.iter().position(decided).map(|at| at + 1) };
        self.unwind_to = target.unwrap_or(0);
        target.is_some()
    }
}

/// Whether a move is expected to succeed, and the size of the proof either way. `size_to_win` is the move's own
/// estimate. A node that was thought lost is taken as won by a move that seems cheaper to prove than the loss.
#[inline(always)]
fn forecast(size_to_win: Size, mover_wins: bool, size: Size) -> (bool, Size) {
    let wins = mover_wins | (size_to_win < size);
    (wins, select_unpredictable(wins, size_to_win, size - BIT))
}

/// The size of each move's proof.
type Order = [Size; PACKED_BOWLS];

/// The orders of the biggest open nodes of a test.
///
/// A test is taken up again from its root after each slice, and by each thread. Their lookaheads would be
/// paid for again, and with a bigger endgame table could drop a move whose proof is half done.
#[derive(Default)]
pub(super) struct KeptOrders(Mutex<HashMap<Goal, Order>>);

impl KeptOrders {
    pub(super) fn lock(&self) -> MutexGuard<'_, HashMap<Goal, Order>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
