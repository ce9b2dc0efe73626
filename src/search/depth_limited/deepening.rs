//! Iterative deepening, and the choice of evaluation and algorithm at the root.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{
    Algorithm, DepthTranspositions, Limits, MAX_DEPTH,
    searcher::{INFINITY, Searcher},
};
use crate::{
    eval::{
        Difference, Evaluation, Evaluator, Handmade, Learned, STONE,
        learned::{self, ValueNetwork},
    },
    rules::{Board, Bowl, Rules},
    search::team::Team,
    system::{
        clock::Deadline,
        pages::affordable_bytes,
        threads::together,
        vector::{Level, Vector, with_vector},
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

/// A single move is searched from its board too, since the network's value depends on who moved at the root.
#[derive(Clone, Copy)]
struct Root {
    board: Board,
    only: Option<Bowl>,
}

pub(crate) struct DepthLimitedSearch<'n> {
    rules: Rules,
    algorithm: Algorithm,
    evaluation: Evaluation,
    network: Option<&'n ValueNetwork>,
    vector: Level,
    transpositions: DepthTranspositions,
    most_table_bytes: usize,
    threads: usize,
    team: Option<Team>,
    pub nodes: u64,
}

impl<'n> DepthLimitedSearch<'n> {
    pub(crate) fn new(
        rules: Rules,
        algorithm: Algorithm,
        evaluation: Evaluation,
        vector: Level,
        memory: usize,
    ) -> Self {
        let network = if evaluation == Evaluation::Learned { learned::embedded(rules.bowls()) } else { None };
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

    #[must_use]
    pub(crate) fn evaluated_by(self, network: Option<&'n ValueNetwork>) -> Self {
        DepthLimitedSearch { network, ..self }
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
        board: Board,
        limits: Limits,
        deadline: &Deadline,
        go_on: impl FnMut(Estimate) -> bool,
    ) -> Estimate {
        self.deepen_root(Root { board, only: None }, limits, deadline, go_on)
    }

    /// The worth of one move, looking `limits.depth` moves ahead in all.
    pub(crate) fn after(
        &mut self,
        board: Board,
        bowl: Bowl,
        limits: Limits,
        deadline: &Deadline,
    ) -> Estimate {
        self.deepen_root(Root { board, only: Some(bowl) }, limits, deadline, |_| true)
    }

    fn deepen_root(
        &mut self,
        root: Root,
        limits: Limits,
        deadline: &Deadline,
        mut go_on: impl FnMut(Estimate) -> bool,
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

    fn search(&mut self, root: Root, limits: Limits, guess: i32, deadline: &Deadline) -> Option<Estimate> {
        let finished = AtomicBool::new(false);
        let shared = limits.selective && limits.depth >= LEAST_THREADED_DEPTH;
        // The other evaluations err too much to prune by.
        let selective = limits.selective && self.network.is_some() && self.algorithm != Algorithm::Minimax;
        let limits = Limits { selective, ..limits };
        let team = self.team.as_ref().filter(|_| shared);
        let results = together(team.map_or(1, |_| self.threads), || {
            with_vector!(self.vector, vector => {
                let mut searcher = Searcher::new(vector, self.rules, self.algorithm, &limits, &self.transpositions, deadline);
                searcher.team = team.map(|team| (team, &finished));
                let found = match (self.network, self.evaluation) {
                    (Some(network), _) => searcher.root(root, &Learned::of(network, self.rules, root.board, false), guess),
                    (None, Evaluation::Difference) => searcher.root(root, &Difference, guess),
                    (None, _) => searcher.root(root, &Handmade::of(root.board), guess),
                };
                finished.store(true, Relaxed);
                let complete = searcher.horizons == 0;
                (found.map(|(value, best)| Estimate { value, best, depth: limits.depth, complete }), searcher.nodes)
            })
        });
        self.nodes += results.iter().map(|(_, nodes)| nodes).sum::<u64>();
        results.into_iter().find_map(|(found, _)| found)
    }
}

impl<V: Vector> Searcher<'_, V> {
    fn root(
        &mut self,
        Root { board, only }: Root,
        evaluator: &impl Evaluator,
        mut guess: i32,
    ) -> Option<(i32, Bowl)> {
        let depth = self.limits.depth;
        if let Some(bowl) = only {
            return Some((self.after(board, evaluator, bowl, depth, (-INFINITY, INFINITY))?, bowl));
        } else if self.algorithm != Algorithm::Mtdf {
            return self.best(board, evaluator, depth, (-INFINITY, INFINITY));
        }
        let (mut lower, mut upper, mut best) = (-INFINITY, INFINITY, Bowl::default());
        while lower < upper {
            let beta = guess.max(lower + 1);
            let (value, bowl) = self.best(board, evaluator, depth, (beta - 1, beta))?;
            if value < beta {
                upper = value;
            } else {
                (lower, best) = (value, bowl);
            }
            guess = value;
        }
        Some((lower, best))
    }
}
