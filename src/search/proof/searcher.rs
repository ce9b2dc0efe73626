//! One thread's null-window search.

use std::hint::select_unpredictable;

use super::{
    Bounds, ProofTranspositions, Team,
    bounds::need_after,
    order::{self, OrderNetwork},
    transpositions::Key,
};
use crate::{
    rules::{Board, Gain, MAX_BOWLS, Rules},
    search::move_picker::{MovePicker, plain_score},
    system::{clock::Deadline, pages::prefetch, vector::Vector},
    tables::Lookup,
};

const NODES_BETWEEN_POLLS: u64 = 512;
/// Threads share out only the boards at least this many stones from being decided.
const LEAST_SHARED_HEIGHT: i32 = 15;
/// The number of a board with too many stones to have one. It is never stored.
const UNNUMBERED: u64 = u64::MAX;

#[derive(Clone, Copy, Default)]
struct Child {
    board: Board,
    gain: Gain,
    number: u64,
}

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
    table: Lookup<'a>,
    transpositions: &'a ProofTranspositions,
    network: Option<&'a OrderNetwork>,
    deadline: &'a Deadline,
    team: Option<&'a Team>,
    /// The shared tests that this thread is inside, outermost first.
    path: Vec<Goal>,
    /// While unwinding: how many tests of `path` stay open.
    unwind_to: usize,
    pub nodes: u64,
    node_limit: u64,
    next_poll: u64,
}

impl<'a, V: Vector> ProofSearcher<'a, V> {
    pub(crate) fn new(
        vector: V,
        rules: Rules,
        table: Lookup<'a>,
        transpositions: &'a ProofTranspositions,
        deadline: &'a Deadline,
    ) -> Self {
        let searcher = ProofSearcher {
            vector,
            rules,
            table,
            transpositions,
            network: None,
            deadline,
            team: None,
            path: Vec::new(),
            unwind_to: 0,
            nodes: 0,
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
    pub(crate) fn in_team(self, team: Option<&'a Team>) -> Self {
        ProofSearcher { team, ..self }
    }

    pub(crate) fn bounds(&self, board: Board) -> Bounds {
        known_bounds(self.table, self.transpositions, board)
    }

    /// Roughly the nodes that the stored result for a board took.
    pub(crate) fn cost(&self, board: Board) -> u64 {
        self.transpositions.cost(Key::of(self.number(board)))
    }

    /// Tests whether the mover can gain `need`, which has the parity of the stones in play.
    ///
    /// A result of at least `need` is a lower bound on the gain, and any other an upper bound. None if the
    /// deadline passed or `most_nodes` were not enough; what was proven on the way is kept.
    pub(crate) fn test(&mut self, board: Board, need: i32, most_nodes: u64) -> Option<i32> {
        self.node_limit = self.nodes.saturating_add(most_nodes);
        self.next_poll = self.node_limit.min(self.nodes + NODES_BETWEEN_POLLS);
        self.descend(board, self.number(board), need)
    }

    #[inline(always)]
    fn number(&self, board: Board) -> u64 {
        number(self.table, board)
    }

    #[inline(always)]
    fn look_up(&self, stones: u32, number: u64) -> Bounds {
        look_up(self.table, self.transpositions, stones, number)
    }

    /// The test of one board: answered from the tables, or searched and stored.
    #[inline(always)]
    fn descend(&mut self, board: Board, number: u64, need: i32) -> Option<i32> {
        let stones = board.stones();
        debug_assert!((need + stones as i32) % 2 == 0, "a gain has the parity of the stones");
        loop {
            let mut bounds = self.look_up(stones, number);
            if bounds.lower >= need {
                return Some(bounds.lower);
            } else if bounds.upper < need {
                return Some(bounds.upper);
            }
            let (nodes_before, open) = (self.nodes, self.path.len());
            let height = ((stones - self.table.stones) as i32).min(stones as i32 - need.abs());
            let team = self.team.filter(|_| open == 0 || height >= LEAST_SHARED_HEIGHT);
            if team.is_some() {
                self.path.push(Goal { number, stones, need });
            }
            let result = self.expand(board, need, team);
            self.path.truncate(open);
            let Some(result) = result else {
                if team.is_some() && self.unwind_to == open + 1 {
                    continue;
                }
                return None;
            };
            if number != UNNUMBERED {
                bounds.narrow(need, result);
                self.transpositions.store(Key::of(number), stones, bounds, self.nodes - nodes_before);
            }
            return Some(result);
        }
    }

    #[inline(never)]
    fn expand(&mut self, board: Board, need: i32, team: Option<&'a Team>) -> Option<i32> {
        self.vector.enter(
            #[inline(always)]
            || self.search_moves(board, need, team),
        )
    }

    #[inline(always)]
    fn search_moves(&mut self, board: Board, need: i32, team: Option<&'a Team>) -> Option<i32> {
        if self.nodes >= self.next_poll && self.must_unwind() {
            return None;
        }
        self.nodes += 1;

        // Every child's entry is prefetched, and arrives while the network runs.
        let mut children = [Child::default(); MAX_BOWLS];
        let mut banked = [0; MAX_BOWLS];
        for bowl in board.moves().rev() {
            let (child, gain) = self.rules.child(board, bowl);
            let sure = gain.net - child.stones() as i32;
            if sure >= need {
                return Some(sure);
            }
            let number = self.number(child);
            let in_table = child.stones() <= self.table.stones;
            prefetch(select_unpredictable(
                in_table,
                self.table.address(number),
                self.transpositions.address(Key::of(number)),
            ));
            children[bowl] = Child { board: child, gain, number };
            banked[bowl] = gain.net.max(0) as u8;
        }
        let mut scores = [0; MAX_BOWLS];
        if let Some(network) = self.network {
            let accumulator =
                network.accumulate(&order::features(self.rules, board, need, self.table.stones, &banked));
            for (bowl, score) in scores[..order::BOWLS].iter_mut().enumerate() {
                *score = network.output(self.vector, &accumulator, bowl) >> 6;
            }
        } else {
            for bowl in board.moves() {
                scores[bowl] = plain_score(bowl, children[bowl].board, children[bowl].gain);
            }
        }

        let mut best = i32::MIN;
        let mut picker = MovePicker::EMPTY;
        for bowl in board.moves().rev() {
            let child = &children[bowl];
            let bounds = self.look_up(child.board.stones(), child.number).before(child.gain);
            if bounds.lower >= need {
                return Some(bounds.lower);
            }
            let refuted = bounds.upper < need;
            best = best.max(select_unpredictable(refuted, bounds.upper, i32::MIN));
            picker.push_if(!refuted, bowl, scores[bowl]);
        }

        let (mut first, mut put_off) = (true, 0u8);
        while let Some(bowl) = picker.pop() {
            let Child { board, gain, number } = children[bowl];
            let claimed = team.filter(|team| team.claim(number));
            if team.is_some() && claimed.is_none() && !first && put_off & 1 << bowl.index() == 0 {
                put_off |= 1 << bowl.index();
                picker.push(bowl, scores[bowl] - (1 << 26));
                continue;
            }
            first = false;
            let result = self.descend(board, number, need_after(need, gain));
            if let Some(team) = claimed {
                team.release(number);
            }
            best = best.max(gain.plus(result?));
            if best >= need {
                break;
            }
        }
        Some(best)
    }

    /// True if time or nodes have run out, or another thread has decided a test that this one is inside.
    #[cold]
    fn must_unwind(&mut self) -> bool {
        self.next_poll = self.node_limit.min(self.nodes + NODES_BETWEEN_POLLS);
        let decided = |goal: &Goal| {
            let bounds = self.look_up(goal.stones, goal.number);
            bounds.lower >= goal.need || bounds.upper < goal.need
        };
        let out_of_means = self.nodes >= self.node_limit || self.deadline.passed();
        let target = if out_of_means { Some(0) } else { self.path.iter().position(decided).map(|at| at + 1) };
        self.unwind_to = target.unwrap_or(0);
        target.is_some()
    }
}

/// What the tables already prove of a board.
pub(super) fn known_bounds(table: Lookup, transpositions: &ProofTranspositions, board: Board) -> Bounds {
    look_up(table, transpositions, board.stones(), number(table, board))
}

#[inline(always)]
fn number(table: Lookup, board: Board) -> u64 {
    if board.stones() <= table.index.most_stones() { table.index.number(board) } else { UNNUMBERED }
}

#[inline(always)]
fn look_up(table: Lookup, transpositions: &ProofTranspositions, stones: u32, number: u64) -> Bounds {
    if number == UNNUMBERED {
        return Bounds { lower: -(stones as i32), upper: stones as i32 };
    }
    // Asking both, the wrong one about board zero, is quicker than a branch.
    let in_table = stones <= table.stones;
    let exact = table.gain_at(select_unpredictable(in_table, number, 0));
    let transpositions = transpositions.bounds(Key::of(select_unpredictable(in_table, 0, number)), stones);
    select_unpredictable(in_table, Bounds::exactly(exact), transpositions)
}
