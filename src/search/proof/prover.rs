//! Turns null-window tests into values and best moves, and grows the tables as the work demands.

use std::{io, sync::Arc};

use super::{
    Bounds, Checkpoint, CheckpointError, Goal, Resources,
    searcher::{KeptOrders, ProofSearcher},
    sizing,
    tables::Tables,
    transpositions::ProofTranspositions,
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

/// Given one thread and no deadline, it does the same work every time.
pub(crate) struct Prover {
    rules: Rules,
    resources: Resources,
    built: Arc<Endgame>,
    stored: Option<Endgame>,
    /// The stones up to which a table is in use. Others in this process may have built further.
    table_stones: u32,
    transpositions: ProofTranspositions,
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
        let transpositions = ProofTranspositions::new(0)?;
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
            stored,
            transpositions,
            team: (resources.threads > 1).then(Team::new),
            kept: KeptOrders::default(),
            nodes: 0,
            node_limit: u64::MAX,
            watcher: None,
            checkpoint: None,
        })
    }

    pub(crate) fn table(&self) -> Lookup<'_> {
        let stored = self.stored.as_ref().filter(|stored| stored.capacity() >= self.table_stones);
        stored.unwrap_or(&self.built).lookup().up_to(self.table_stones)
    }

    fn tables(&self) -> Tables<'_> {
        Tables { endgame: self.table(), transpositions: &self.transpositions }
    }

    pub(crate) fn likely_seconds(&self, board: Board) -> f64 {
        sizing::likely_seconds(self.rules, board, self.table_stones, self.built.capacity())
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
        self.tables().bounds(board)
    }

    /// Narrows the bounds of a board until they meet or the deadline passes, starting from a guess.
    pub(crate) fn prove(&mut self, board: Board, guess: i32, deadline: &Deadline) -> Bounds {
        if !self.bounds(board).is_exact() {
            self.grow_for(board, sizing::nodes_to_prepare_for(self.rules, board), deadline);
        }
        self.narrow(board, guess, deadline, |_| false)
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
            let mut searcher = ProofSearcher::new(vector, self.rules, self.tables(), &self.kept, deadline, u64::MAX);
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
                let mut searcher = ProofSearcher::new(vector, self.rules, tables, &self.kept, deadline, most_nodes);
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
                Ok(bigger) => self.transpositions = bigger,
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
