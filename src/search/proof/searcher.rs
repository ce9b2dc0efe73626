//! One thread's null-window search.

use std::ops::ControlFlow;

use super::{
    Bounds, Tables,
    bounds::need_after,
    children::Children,
    margins::{Margins, Node},
    order::{self, OrderNetwork},
    transpositions::Key,
};
use crate::{
    rules::{Board, MAX_BOWLS, Rules},
    search::{move_picker::MovePicker, team::Team, turn_bound::TurnBound},
    system::{clock::Deadline, vector::Vector},
};

const NODES_BETWEEN_POLLS: u64 = 512;
/// Threads share out only the nodes of at least this height.
const LEAST_SHARED_HEIGHT: i32 = 15;
/// The height from which margins pay for their searches: beside the order network, and without it.
const LEAST_MARGIN_HEIGHTS: (i32, i32) = (19, 9);
/// The turn bound is not worth asking when the other side needs more stones than this to stop the mover.
const TURN_BOUND_REACH: i32 = 9;
/// Taken from the score of a move that another thread is busy with.
const PUT_OFF: i32 = 1 << 26;

/// A test in progress.
#[derive(Clone, Copy)]
struct Goal {
    number: u64,
    stones: u32,
    need: i32,
}

pub(crate) struct ProofSearcher<'a, V> {
    vector: V,
    rules: Rules,
    tables: Tables<'a>,
    turn_bound: TurnBound,
    network: Option<&'a OrderNetwork>,
    margins: Option<&'a Margins>,
    deadline: &'a Deadline,
    team: Option<&'a Team>,
    /// The shared tests that this thread is inside, outermost first.
    path: Vec<Goal>,
    /// While unwinding: how many tests of `path` stay open.
    unwind_to: usize,
    pub nodes: u64,
    /// The nodes of the searches for margins, which `nodes` leaves out.
    pub margin_nodes: u64,
    node_limit: u64,
    next_poll: u64,
}

impl<'a, V: Vector> ProofSearcher<'a, V> {
    pub(crate) fn new(vector: V, rules: Rules, tables: Tables<'a>, deadline: &'a Deadline) -> Self {
        let searcher = ProofSearcher {
            vector,
            rules,
            tables,
            turn_bound: TurnBound::new(rules),
            network: None,
            margins: None,
            deadline,
            team: None,
            path: Vec::new(),
            unwind_to: 0,
            nodes: 0,
            margin_nodes: 0,
            node_limit: 0,
            next_poll: 0,
        };
        if rules.bowls() == order::BOWLS { searcher.ordered_by(order::embedded()) } else { searcher }
    }

    #[must_use]
    pub(crate) fn ordered_by(self, network: Option<&'a OrderNetwork>) -> Self {
        ProofSearcher { network: network.filter(|_| self.rules.bowls() == order::BOWLS), ..self }
    }

    #[must_use]
    pub(super) fn with_margins(self, margins: Option<&'a Margins>) -> Self {
        ProofSearcher { margins, ..self }
    }

    #[must_use]
    pub(super) fn in_team(self, team: Option<&'a Team>) -> Self {
        ProofSearcher { team, ..self }
    }

    /// What is proven of a board without a search.
    pub(crate) fn bounds(&self, board: Board) -> Bounds {
        let stored = self.tables.bounds(board);
        Bounds { lower: stored.lower.max(self.turn_bound.least_gain(self.vector, board)), ..stored }
    }

    /// Roughly the nodes that the stored result for a board took.
    pub(crate) fn cost(&self, board: Board) -> u64 {
        self.tables.transpositions.cost(Key::of(self.tables.number(board)))
    }

    /// Tests whether the mover can gain `need`, which has the parity of the stones in play.
    ///
    /// A result of at least `need` is a lower bound on the gain, and any other an upper bound. None if the
    /// deadline passed or `most_nodes` were not enough; what was proven on the way is kept.
    pub(crate) fn test(&mut self, board: Board, need: i32, most_nodes: u64) -> Option<i32> {
        self.node_limit = self.nodes.saturating_add(most_nodes);
        self.next_poll = self.node_limit.min(self.nodes + NODES_BETWEEN_POLLS);
        let least = self.bounds(board).lower;
        if least >= need { Some(least) } else { self.descend(board, self.tables.number(board), need) }
    }

    /// The test of one board: answered from the tables, or searched and stored.
    #[inline(always)]
    fn descend(&mut self, board: Board, number: u64, need: i32) -> Option<i32> {
        let stones = board.stones();
        debug_assert!((need + stones as i32) % 2 == 0, "a gain has the parity of the stones");
        loop {
            let mut bounds = self.tables.look_up(stones, number);
            if bounds.lower >= need {
                return Some(bounds.lower);
            } else if bounds.upper < need {
                return Some(bounds.upper);
            }
            let (nodes_before, open) = (self.nodes, self.path.len());
            let height = ((stones - self.tables.endgame.stones) as i32).min(stones as i32 - need.abs());
            let team = self.team.filter(|_| open == 0 || height >= LEAST_SHARED_HEIGHT);
            if team.is_some() {
                self.path.push(Goal { number, stones, need });
            }
            let result = self.expand(board, need, height, team);
            self.path.truncate(open);
            let Some(result) = result else {
                if team.is_some() && self.unwind_to == open + 1 {
                    continue;
                }
                return None;
            };
            bounds.narrow(need, result);
            self.tables.store(stones, number, bounds, self.nodes - nodes_before);
            return Some(result);
        }
    }

    #[inline(never)]
    fn expand(&mut self, board: Board, need: i32, height: i32, team: Option<&'a Team>) -> Option<i32> {
        self.vector.enter(
            #[inline(always)]
            || self.search_moves(Node { board, need, height }, team),
        )
    }

    #[inline(always)]
    fn search_moves(&mut self, node: Node, team: Option<&'a Team>) -> Option<i32> {
        if self.nodes >= self.next_poll && self.must_unwind() {
            return None;
        }
        self.nodes += 1;
        let mut children = Children::new(node.need);
        let mut picker = match self.open_moves(node, &mut children) {
            ControlFlow::Break(lower) => return Some(lower),
            ControlFlow::Continue(picker) => picker,
        };
        let least_height =
            if self.network.is_some() { LEAST_MARGIN_HEIGHTS.0 } else { LEAST_MARGIN_HEIGHTS.1 };
        let margins = self.margins.filter(|_| node.height >= least_height && children.open.total() > 1);
        if let Some(margins) = margins {
            // If the deadline passes in there, no test stays open.
            self.unwind_to = 0;
            picker = margins.reorder(self.vector, node, picker, self.deadline, &mut self.margin_nodes)?;
        }

        let (mut best, mut first, mut put_off) = (children.best_refuted, true, [false; MAX_BOWLS]);
        while best < node.need
            && let Some((bowl, score)) = picker.pop_scored()
        {
            let (gain, number) = (children.gain(bowl), children.numbers[bowl]);
            let claimed = team.filter(|team| team.claim(number));
            if team.is_some() && claimed.is_none() && !first && !put_off[bowl] {
                put_off[bowl] = true;
                picker.push(bowl, score - PUT_OFF);
                continue;
            }
            first = false;
            let result = self.descend(children.boards[bowl], number, need_after(node.need, gain));
            if let Some(team) = claimed {
                team.release(number);
            }
            best = best.max(gain.plus(result?));
        }
        if let Some(margins) = margins {
            margins.forget(node);
        }
        Some(best)
    }

    /// Plays every move, and bounds it by the turn bound and then by the tables. Breaks with a lower bound
    /// that meets the need, or goes on with the moves that are left open.
    #[inline(always)]
    fn open_moves(
        &self,
        Node { board, need, .. }: Node,
        children: &mut Children,
    ) -> ControlFlow<i32, MovePicker> {
        let may_refute = (board.stones() as i32 - need) / 2 < TURN_BOUND_REACH;
        for bowl in board.moves().rev() {
            let (child, gain) = self.rules.child(board, bowl);
            let mut bounds = Bounds::widest(child);
            if may_refute {
                bounds.lower = self.turn_bound.least_gain(self.vector, child);
            }
            children.add(bowl, child, gain);
            children.bound(bowl, bounds.before(gain))?;
        }
        // The entries are prefetched, and arrive while the network runs.
        for bowl in children.open.occupied().rev() {
            children.numbers[bowl] = self.tables.number(children.boards[bowl]);
            self.tables.prefetch(children.boards[bowl].stones(), children.numbers[bowl]);
        }
        let mut scores = [0; MAX_BOWLS];
        if children.open.total() > 1 {
            if let Some(network) = self.network {
                let features =
                    order::features(self.rules, board, need, self.tables.endgame.stones, &children.banked());
                scores = order::learned_scores(self.vector, network, &features);
            } else {
                for bowl in children.open.occupied() {
                    scores[bowl] = order::handmade_score(bowl, children.boards[bowl], children.gain(bowl));
                }
            }
        }
        let mut picker = MovePicker::EMPTY;
        for bowl in children.open.occupied().rev() {
            let bounds = self.tables.look_up(children.boards[bowl].stones(), children.numbers[bowl]);
            children.bound(bowl, bounds.before(children.gain(bowl)))?;
            picker.push_if(children.open.get(bowl) > 0, bowl, scores[bowl]);
        }
        ControlFlow::Continue(picker)
    }

    /// True if time or nodes have run out, or another thread has decided a test that this one is inside.
    #[cold]
    fn must_unwind(&mut self) -> bool {
        self.next_poll = self.node_limit.min(self.nodes + NODES_BETWEEN_POLLS);
        let decided = |goal: &Goal| {
            let bounds = self.tables.look_up(goal.stones, goal.number);
            bounds.lower >= goal.need || bounds.upper < goal.need
        };
        let out_of_means = self.nodes >= self.node_limit || self.deadline.passed();
        let target = if out_of_means { Some(0) } else { self.path.iter().position(decided).map(|at| at + 1) };
        self.unwind_to = target.unwrap_or(0);
        target.is_some()
    }
}
