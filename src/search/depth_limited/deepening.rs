//! Iterative deepening, and the choice of evaluation and algorithm at the root.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{
    Algorithm, DepthTranspositions, Limits, MAX_DEPTH,
    limits::Effort,
    plain::PlainSearcher,
    root::Root,
    selective::{Expandable, SelectiveSearcher},
};
use crate::{
    board::{Board, Bowl, Rules, WideBowls, Width},
    eval::{Difference, Evaluation, Handmade, Learned, STONE, features::ValueNetwork, learned},
    search::team::Team,
    support::work_queue::together,
    system::{
        clock::Deadline,
        pages::affordable_bytes,
        vector::{Level, with_vector},
    },
};

const TABLE_BYTES_A_NODE: usize = 4;
/// A shallower search is over before a thread has started.
const LEAST_THREADED_DEPTH: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Estimate {
    /// The mover's gain, in units of [`STONE`].
    pub value: i32,
    pub best: Bowl,
    pub depth: u32,
    /// No line was cut short, so the value is proven.
    pub complete: bool,
}

impl Estimate {
    /// The value in whole stones.
    pub(crate) fn stones(self) -> i32 {
        (self.value + self.value.signum() * STONE / 2) / STONE
    }
}

pub(crate) struct DepthLimitedSearch {
    rules: Rules,
    algorithm: Algorithm,
    evaluation: Evaluation,
    network: Option<&'static ValueNetwork>,
    vector: Level,
    transpositions: DepthTranspositions,
    most_table_bytes: usize,
    threads: usize,
    team: Option<Team>,
    pub nodes: u64,
}

impl DepthLimitedSearch {
    pub(crate) fn new(
        rules: Rules,
        algorithm: Algorithm,
        evaluation: Evaluation,
        vector: Level,
        memory: usize,
    ) -> Self {
        let network = if evaluation == Evaluation::Learned { learned::embedded(rules) } else { None };
        // While the transposition table grows, the old one stands beside the new.
        let most_table_bytes = memory / 4 * 3;
        DepthLimitedSearch {
            rules,
            algorithm,
            evaluation,
            network,
            vector,
            transpositions: DepthTranspositions::new(),
            most_table_bytes,
            threads: 1,
            team: None,
            nodes: 0,
        }
    }

    /// A search like this one with a table of its own, for one of so many threads.
    pub(crate) fn fork(&self) -> Self {
        let (transpositions, most_table_bytes) =
            (DepthTranspositions::new(), self.most_table_bytes / self.threads);
        DepthLimitedSearch { transpositions, most_table_bytes, threads: 1, team: None, nodes: 0, ..*self }
    }

    /// Only selective searches use more than one thread, so the others repeat exactly.
    #[must_use]
    pub(crate) fn on_threads(self, threads: usize) -> Self {
        DepthLimitedSearch { threads, team: (threads > 1).then(Team::new), ..self }
    }

    /// Searches a board that is not over, one move deeper each time, until the depth is reached, the game
    /// is seen to its end, the deadline passes or `go_on` says no. The first depth always finishes.
    pub(crate) fn deepen(
        &mut self,
        board: Board<impl Width>,
        limits: Limits,
        deadline: &Deadline,
        mut go_on: impl FnMut(Estimate) -> bool,
    ) -> Estimate {
        self.deepen_root(Root { board: board.widened(), only: None }, limits, deadline, &mut go_on)
    }

    /// The worth of one move, looking `limits.depth` moves ahead in all.
    pub(crate) fn after(
        &mut self,
        board: Board<impl Width>,
        bowl: Bowl,
        limits: Limits,
        deadline: &Deadline,
    ) -> Estimate {
        self.deepen_root(Root { board: board.widened(), only: Some(bowl) }, limits, deadline, &mut |_| true)
    }

    fn deepen_root(
        &mut self,
        root: Root<WideBowls>,
        limits: Limits,
        deadline: &Deadline,
        go_on: &mut dyn FnMut(Estimate) -> bool,
    ) -> Estimate {
        let mut last =
            self.search(root, Limits { depth: 1, ..limits }, 0, &Deadline::NEVER).expect("no deadline");
        while last.depth < limits.depth.min(MAX_DEPTH) && !last.complete && go_on(last) {
            let bytes = (self.nodes as usize).saturating_mul(TABLE_BYTES_A_NODE).min(self.most_table_bytes);
            self.transpositions.grow(bytes.min(affordable_bytes(deadline.left(), 0.2) as usize));
            match self.search(root, Limits { depth: last.depth + 1, ..limits }, last.value, deadline) {
                Some(deeper) => last = deeper,
                None => break,
            }
        }
        last
    }

    /// On the narrowest board that holds the root.
    fn search(
        &mut self,
        root: Root<WideBowls>,
        limits: Limits,
        guess: i32,
        deadline: &Deadline,
    ) -> Option<Estimate> {
        match self.rules.packed(root.board) {
            Some(board) => self.search_on(Root { board, only: root.only }, limits, guess, deadline),
            None => self.search_on(root, Limits { table: None, ..limits }, guess, deadline),
        }
    }

    fn search_on<W: Expandable>(
        &mut self,
        root: Root<W>,
        limits: Limits,
        guess: i32,
        deadline: &Deadline,
    ) -> Option<Estimate> {
        let finished = AtomicBool::new(false);
        let (rules, algorithm, transpositions, depth) =
            (self.rules, self.algorithm, &self.transpositions, limits.depth);
        // The other evaluations err too much to prune by.
        let selective = self.network.filter(|_| limits.selective && algorithm != Algorithm::Minimax);
        let team = self.team.as_ref().filter(|_| selective.is_some() && depth >= LEAST_THREADED_DEPTH);
        let results = together(team.map_or(1, |_| self.threads), || {
            let effort = Effort::new(deadline, &finished);
            let (found, effort) = with_vector!(self.vector, vector => match selective {
                Some(network) => {
                    let expander = W::expander(vector, rules, network, limits.table);
                    let mut searcher = SelectiveSearcher { vector, expander, algorithm, transpositions, team, effort };
                    (root.search(&mut searcher, algorithm, depth, guess), searcher.effort)
                }
                None => {
                    let mut searcher = PlainSearcher { vector, rules, algorithm, limits: &limits, transpositions, effort };
                    let (plain, board) = (&mut searcher, root.board);
                    let found = match (self.network, self.evaluation) {
                        (Some(network), _) => {
                            root.search(&mut (plain, Learned::of(network, board)), algorithm, depth, guess)
                        }
                        (None, Evaluation::Difference) => root.search(&mut (plain, Difference), algorithm, depth, guess),
                        (None, _) => root.search(&mut (plain, Handmade::of(board)), algorithm, depth, guess),
                    };
                    (found, searcher.effort)
                }
            });
            finished.store(true, Relaxed);
            let complete = effort.horizons == 0;
            (found.map(|(value, best)| Estimate { value, best, depth, complete }), effort.nodes)
        });
        self.nodes += results.iter().map(|(_, nodes)| nodes).sum::<u64>();
        results.into_iter().find_map(|(found, _)| found)
    }
}
