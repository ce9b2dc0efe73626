//! Turns null-window tests into values and best moves, and grows the tables as the work demands.

use std::{io, sync::Arc};

use super::{
    Bounds, Checkpoint, CheckpointError, Claim, Expander, Goal, Resources, Window, lookahead, order,
    searcher::{KeptOrders, ProofSearcher},
    sizing,
    tables::Tables,
    transpositions::ProofTranspositions,
    valuer::Valuer,
};
use crate::{
    board::{Board, Bowl, Rules},
    search::{move_picker::plain_score, team::Team},
    support::work_queue::together,
    system::{clock::Deadline, vector::with_vector},
    tables::{Endgame, Lookup},
};

/// A test runs in slices, between which tables grow. Most tests end within the first, on one thread.
const FIRST_SLICE: u64 = 4096;
const LONGEST_SLICE: u64 = 1 << 23;
/// A smaller proof is prepared for by its stones alone.
const LEAST_ESTIMATED: f64 = 30_000.0;
/// From this size a proof begins with easier bounds, each of which may take this share of the work so far.
const LEAST_BRACKETED: f64 = 2e7;
const BRACKET_SHARE: f64 = 0.005;

/// Given one thread and no deadline, it does the same work every time.
pub(crate) struct Prover {
    rules: Rules,
    resources: Resources,
    built: Arc<Endgame>,
    stored: Option<Arc<Endgame>>,
    /// The stones up to which a table is in use. Others in this process may have built further.
    table_stones: u32,
    transpositions: Arc<ProofTranspositions>,
    /// The last board that was narrowed, which may have too many stones for that table.
    root: Option<(Board, Bounds)>,
    kept: KeptOrders,
    team: Option<Team>,
    pub nodes: u64,
    /// Tests fail once `nodes` reaches this.
    pub node_limit: u64,
    pub watcher: Option<Watcher>,
    checkpoint: Option<Checkpoint>,
}

impl Prover {
    /// Takes less memory if the system will not map it all.
    pub(crate) fn new(rules: Rules, mut resources: Resources, stored: Option<Endgame>) -> io::Result<Prover> {
        let transpositions = Arc::new(ProofTranspositions::new(0)?);
        let built = loop {
            match Endgame::shared(rules, resources.most_table_stones(rules.bowls())) {
                Ok(table) => break table,
                Err(error) if resources.memory == 0 => return Err(error),
                Err(_) => resources.memory /= 2,
            }
        };
        Ok(Prover {
            rules,
            resources,
            built,
            table_stones: stored.as_ref().map_or(0, Endgame::capacity),
            stored: stored.map(Arc::new),
            transpositions,
            root: None,
            team: (resources.threads > 1).then(Team::new),
            kept: KeptOrders::default(),
            nodes: 0,
            node_limit: u64::MAX,
            watcher: None,
            checkpoint: None,
        })
    }

    /// A prover for one thread that shares this one's tables, and leaves the transposition table at its size.
    pub(crate) fn fork(&self) -> Prover {
        Prover {
            resources: Resources { memory: 0, threads: 1, ..self.resources },
            built: self.built.clone(),
            stored: self.stored.clone(),
            transpositions: self.transpositions.clone(),
            team: None,
            kept: KeptOrders::default(),
            watcher: None,
            checkpoint: None,
            ..*self
        }
    }

    pub(crate) fn table(&self) -> Lookup<'_> {
        let stored = self.stored.as_ref().filter(|stored| stored.capacity() >= self.table_stones);
        stored.unwrap_or(&self.built).lookup().up_to(self.table_stones)
    }

    fn tables(&self) -> Tables<'_> {
        Tables { endgame: self.table(), transpositions: &self.transpositions }
    }

    fn valuer(&self) -> Valuer {
        Valuer::new(self.rules, self.resources.vector)
    }

    pub(crate) fn likely_seconds(&self, board: Board) -> f64 {
        sizing::likely_seconds(self.rules, board, self.table_stones, self.built.capacity())
    }

    /// The order network's estimate of the nodes that it takes to show that the mover gains `need`, or that it does
    /// not, with an endgame table of at most so many stones.
    pub(crate) fn likely_nodes(&self, board: Board, need: i32, mover_wins: bool, table_stones: u32) -> f64 {
        let table = self.table().up_to(table_stones);
        let goal = Goal::new(board, with_parity_of(board, need)).filter(|goal| goal.stones > table.stones);
        goal.map_or(0.0, |goal| {
            with_vector!(self.resources.vector, vector => {
                let expander = Expander::new(vector, self.rules, table, order::embedded(self.rules.bowls()));
                sizing::with_waste(order::nodes_of(lookahead::size_of(&expander, Claim { goal, mover_wins })).into())
            })
        })
    }

    /// Takes in what a checkpoint for these rules holds, and saves to it from now on.
    pub(crate) fn resume(&mut self, mut checkpoint: Checkpoint) {
        self.nodes += checkpoint.nodes;
        self.grow_transpositions(self.nodes as f64, &Deadline::NEVER);
        std::mem::take(&mut checkpoint.records)
            .into_iter()
            .for_each(|record| self.transpositions.restore(record));
        self.checkpoint = Some(checkpoint);
    }

    /// Saves to the checkpoint for the last time.
    pub(crate) fn close_checkpoint(&mut self) -> Result<(), CheckpointError> {
        self.checkpoint.take().map_or(Ok(()), |checkpoint| checkpoint.save(&self.transpositions, self.nodes))
    }

    /// What is already proven of a board.
    pub(crate) fn bounds(&self, board: Board) -> Bounds {
        let stored = self.tables().bounds(board);
        self.root.filter(|&(root, _)| root == board).map_or(stored, |(_, bounds)| bounds & stored)
    }

    /// Narrows the bounds of a board, starting from a guess, until they meet or leave the window, or the deadline passes.
    pub(crate) fn prove(&mut self, board: Board, guess: i32, window: Window, deadline: &Deadline) -> Bounds {
        if !self.bounds(board).settles(window) {
            self.prepare(board, guess, window, deadline);
        }
        self.narrow(board, guess.clamp(window.0 + 1, window.1), deadline, |bounds| bounds.settles(window))
    }

    /// Grows the endgame table a level at a time, for as long as the proof that it leaves pays for the next. A long
    /// proof gets its first bounds on the way.
    fn prepare(&mut self, board: Board, guess: i32, window: Window, deadline: &Deadline) {
        self.grow_for(board, sizing::likely_nodes(self.rules, board).min(LEAST_ESTIMATED), deadline);
        loop {
            let (stones, least) = (self.table_stones, guess.min(window.1));
            let to_reach = if least > window.0 { self.likely_nodes(board, least, true, stones) } else { 0.0 };
            let most = guess.max(window.0);
            let to_miss =
                if most < window.1 { self.likely_nodes(board, most + 1, false, stones) } else { 0.0 };
            let (nodes, next) = (to_reach + to_miss, sizing::nodes_to_pay_for(self.rules, stones + 1));
            if nodes > LEAST_BRACKETED {
                self.bracket(board, guess, nodes.min(next) * BRACKET_SHARE, deadline);
            }
            self.grow_for(board, nodes.min(next), deadline);
            if self.table_stones == stones {
                return;
            }
        }
    }

    /// Proves bounds ever nearer the guess, from below and from above, until a test takes more than so many nodes.
    pub(crate) fn bracket(&mut self, board: Board, guess: i32, nodes: f64, deadline: &Deadline) -> Bounds {
        let (node_limit, mut sides) = (self.node_limit, vec![true, false]);
        let step = |distance: i32| 2 * (distance / 12).max(1);
        while !sides.is_empty() {
            sides.retain(|&from_below| {
                let old @ Bounds { lower, upper } = self.bounds(board);
                let need =
                    if from_below { lower + step(guess - lower) } else { upper + 2 - step(upper - guess) };
                self.node_limit = node_limit.min(self.nodes.saturating_add(nodes as u64));
                self.narrow(board, need, deadline, |now| now != old) != old
            });
        }
        self.node_limit = node_limit;
        self.bounds(board)
    }

    /// As [`Prover::prove`], for one of many boards, and only until the bounds are `enough`.
    pub(crate) fn narrow(
        &mut self,
        board: Board,
        guess: i32,
        deadline: &Deadline,
        enough: impl Fn(Bounds) -> bool,
    ) -> Bounds {
        let (mut bounds, mut need) = (self.bounds(board), with_parity_of(board, guess));
        while !bounds.is_exact() && !enough(bounds) {
            need = need.clamp(bounds.lower + 2, bounds.upper);
            let Some(is_reached) = self.test(board, need, deadline) else { break };
            bounds.narrow(need, is_reached);
            self.root = Some((board, bounds));
        }
        bounds
    }

    /// Whether sowing `bowl` gains at least `need`. None if that is not proven in time.
    pub(crate) fn move_reaches(
        &mut self,
        board: Board,
        bowl: Bowl,
        need: i32,
        deadline: &Deadline,
    ) -> Option<bool> {
        let (child, gain) = self.rules.child(board, bowl);
        let rest = with_parity_of(board, need) - gain.net;
        // If the turn passes, the move succeeds when the other side cannot hold it to less.
        Some(self.test(child, if gain.passed { 2 - rest } else { rest }, deadline)? != gain.passed)
    }

    /// A move that gains at least `need`. After a proof of as much for the board, this costs next to nothing.
    pub(crate) fn move_reaching(&mut self, board: Board, need: i32, deadline: &Deadline) -> Option<Bowl> {
        let need = with_parity_of(board, need);
        let children = board.moves().rev().map(|bowl| (bowl, self.rules.child(board, bowl)));
        let known = children.filter(|&(_, (child, gain))| self.bounds(child).before(gain).lower >= need);
        if let Some((bowl, _)) = known.max_by_key(|&(bowl, (child, gain))| plain_score(bowl, child, gain)) {
            return Some(bowl);
        }
        if !self.test(board, need, deadline)? {
            return None;
        }
        // The smallest proofs are not stored, so the move may have to be found again.
        let goal = Goal::new(board, need)?;
        with_vector!(self.resources.vector, vector => {
            let mut searcher = ProofSearcher::new(vector, self.valuer(), self.tables(), &self.kept, deadline, u64::MAX);
            let (bowl, nodes) = (searcher.find_move(goal), searcher.nodes);
            self.nodes += nodes;
            bowl
        })
    }

    /// Whether the mover can gain `need`, which has the parity of the stones in play. None if the deadline or the
    /// node limit came first.
    fn test(&mut self, board: Board, need: i32, deadline: &Deadline) -> Option<bool> {
        let Some(goal) = Goal::new(board, need) else { return Some(need <= -(board.stones() as i32)) };
        self.kept.lock().clear();
        let (mut slice, mut threads, nodes_before) = (FIRST_SLICE, 1, self.nodes);
        loop {
            let most_nodes =
                if deadline.passed() { 0 } else { slice.min(self.node_limit.saturating_sub(self.nodes)) };
            let result = self.run_slice(goal, most_nodes, threads, deadline);
            if most_nodes == 0 {
                return result;
            }
            // Only the work to come pays for a table. An open test is likely to go on for as long as it has run.
            let of_this_test = if result.is_some() { 0 } else { self.nodes - nodes_before };
            self.grow_for(goal.board, of_this_test.max(self.nodes / 3) as f64, deadline);
            if result.is_some() {
                return result;
            }
            if let Some(checkpoint) = &mut self.checkpoint {
                checkpoint.save_if_due(&self.transpositions, self.nodes);
            }
            (slice, threads) =
                ((self.nodes / 4).clamp(2 * slice, 4 * slice).min(LONGEST_SLICE), self.resources.threads);
        }
    }

    /// Lets each of so many threads work on a test for at most `most_nodes`.
    fn run_slice(
        &mut self,
        goal: Goal,
        most_nodes: u64,
        threads: usize,
        deadline: &Deadline,
    ) -> Option<bool> {
        let (tables, team) = (self.tables(), self.team.as_ref().filter(|_| threads > 1));
        let results = together(threads, || {
            with_vector!(self.resources.vector, vector => {
                let mut searcher = ProofSearcher::new(vector, self.valuer(), tables, &self.kept, deadline, most_nodes);
                searcher.team = team;
                (searcher.test(goal), searcher.nodes)
            })
        });
        self.nodes += results.iter().map(|(_, nodes)| nodes).sum::<u64>();
        results.into_iter().find_map(|(result, _)| result)
    }

    /// Brings the tables to the sizes that suit a search of so many nodes from this board.
    pub(crate) fn grow_for(&mut self, board: Board, nodes: f64, deadline: &Deadline) {
        let Resources { threads, vector, .. } = self.resources;
        let wanted = sizing::table_stones(
            self.rules,
            nodes,
            deadline.left(),
            self.table_stones,
            self.built.capacity(),
        );
        for stones in self.table_stones + 1..=wanted.min(board.stones()) {
            self.report();
            if !self.built.grow(stones, vector, threads, deadline) {
                break;
            }
            self.table_stones = stones;
        }
        self.grow_transpositions(nodes, deadline);
        self.report();
    }

    fn grow_transpositions(&mut self, nodes: f64, deadline: &Deadline) {
        let bytes = sizing::transposition_bytes(nodes, deadline.left())
            .min(self.resources.most_transposition_bytes());
        if bytes >= 2 * self.transpositions.bytes() {
            // A copy that is cut short loses results, which a checkpoint is there to keep.
            let stop = || self.checkpoint.is_none() && deadline.passed();
            match self.transpositions.resized(bytes, stop) {
                Ok(bigger) => self.transpositions = Arc::new(bigger),
                // The old table still serves, so stop asking.
                Err(_) => self.resources.memory = 0,
            }
        }
    }

    fn report(&self) {
        let Some(Watcher { board, lead, tell }) = &self.watcher else { return };
        let Bounds { lower, upper } = self.bounds(*board);
        tell(Progress {
            nodes: self.nodes,
            table_stones: self.table_stones,
            bytes: self.table().index.level(self.table_stones).end + self.transpositions.bytes(),
            lower: lead + lower,
            upper: lead + upper,
        });
    }
}

/// Rounds up to a gain that the board can have.
fn with_parity_of(board: Board, gain: i32) -> i32 {
    gain + (gain + board.stones() as i32).rem_euclid(2)
}

/// How far a long proof has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The nodes of the solver's proofs so far.
    pub nodes: u64,
    /// The stones in play up to which the endgame table is built.
    pub table_stones: u32,
    /// The memory that the endgame table and the transposition table take.
    pub bytes: usize,
    /// The position's value is proven to be at least this.
    pub lower: i32,
    /// The position's value is proven to be at most this.
    pub upper: i32,
}

pub(crate) struct Watcher {
    /// The board whose bounds are told, also while its moves are proven.
    pub board: Board,
    /// Its mover's margin so far.
    pub lead: i32,
    pub tell: Arc<dyn Fn(Progress) + Send + Sync>,
}
