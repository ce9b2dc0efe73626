//! The oracle, which asks the book, the prover and the depth-limited search in turn.

use std::{io, path::Path};

use super::{Book, entries::BookEntry};
use crate::{
    board::{Board, Bowl, PACKED_BOWLS, Rules, Width},
    eval::Evaluation,
    search::{
        depth_limited::{Algorithm, DepthLimitedSearch, Estimate, Limits, MAX_DEPTH},
        proof::{
            Bounds, Checkpoint, CheckpointError, Prover, Resources, WHOLE, Watcher, Window, likely_nodes,
        },
    },
    system::clock::Deadline,
    tables::{Endgame, TableError},
};

/// Where no proof follows the guess.
const WIDE_GUESS_DEPTH: u32 = 4;

/// What an [`Oracle`] is to consult, and what it may use.
pub(crate) struct Setup<'a> {
    pub book: bool,
    /// A folder of stored endgame tables.
    pub tables: Option<&'a Path>,
    pub algorithm: Algorithm,
    pub evaluation: Evaluation,
    /// The memory for the depth-limited search, beside that of the proofs.
    pub search_bytes: usize,
    pub proofs: Resources,
}

/// It makes every table and keeps them to itself. A board that is not narrow gets the depth-limited search alone.
pub(crate) struct Oracle {
    pub rules: Rules,
    book: Book,
    /// None where no board is narrow.
    prover: Option<Prover>,
    search: DepthLimitedSearch,
}

impl Oracle {
    /// A stored table is verified for as long as the deadline allows.
    pub(crate) fn new<E: From<TableError> + From<io::Error>>(
        rules: Rules,
        setup: &Setup,
        deadline: &Deadline,
    ) -> Result<Oracle, E> {
        let Setup { book, tables, algorithm, evaluation, search_bytes, proofs } = *setup;
        let (prover, search_bytes) = if rules.bowls() <= PACKED_BOWLS {
            let stored = match tables.map(|folder| Endgame::open(folder, rules, deadline)) {
                Some(Err(error)) if error.is_out_of_memory() => None,
                stored => stored.transpose()?,
            };
            (Some(Prover::new(rules, proofs, stored)?), search_bytes)
        } else {
            (None, search_bytes + proofs.memory / 2)
        };
        Ok(Oracle {
            rules,
            book: if book { Book::embedded(rules) } else { Book::default() },
            prover,
            search: DepthLimitedSearch::new(rules, algorithm, evaluation, proofs.vector, search_bytes)
                .on_threads(proofs.threads),
        })
    }

    /// An oracle for one thread, which shares this one's proofs.
    pub(crate) fn fork(&self) -> Oracle {
        Oracle { prover: self.prover.as_ref().map(Prover::fork), search: self.search.fork(), ..*self }
    }

    fn prover(&self, board: Board<impl Width>) -> Option<(&Prover, Board)> {
        self.prover.as_ref().zip(self.rules.packed(board))
    }

    fn prover_mut(&mut self, board: Board<impl Width>) -> Option<(&mut Prover, Board)> {
        self.prover.as_mut().zip(self.rules.packed(board))
    }

    pub(crate) fn book(&self) -> Book {
        self.book
    }

    /// The stones in play up to which the endgame table is in use.
    pub(crate) fn table_stones(&self) -> u32 {
        self.prover.as_ref().map_or(0, |prover| prover.table().stones)
    }

    /// The nodes of a proof of an even position with this board's stones.
    pub(crate) fn likely_nodes(&self, board: Board<impl Width>) -> f64 {
        self.rules.packed(board).map_or(f64::INFINITY, |board| likely_nodes(self.rules, board))
    }

    pub(crate) fn likely_seconds(&self, board: Board<impl Width>) -> f64 {
        self.prover(board).map_or(f64::INFINITY, |(prover, board)| prover.likely_seconds(board))
    }

    /// The nodes of a proof that the mover gains `need`, with an endgame table of at most so many stones.
    pub(crate) fn likely_nodes_to_reach(
        &self,
        board: Board<impl Width>,
        need: i32,
        table_stones: u32,
    ) -> f64 {
        let likely = |(prover, board): (&Prover, _)| prover.likely_nodes(board, need, true, table_stones);
        self.prover(board).map_or(f64::INFINITY, likely)
    }

    /// Brings the tables to the sizes that suit a proof of so many nodes from this board.
    pub(crate) fn grow_for(&mut self, board: Board<impl Width>, nodes: f64, deadline: &Deadline) {
        if let Some((prover, board)) = self.prover_mut(board) {
            prover.grow_for(board, nodes, deadline);
        }
    }

    /// Proofs give up once they have taken so many more nodes.
    pub(crate) fn limit_nodes(&mut self, more: u64) {
        self.prover.iter_mut().for_each(|prover| prover.node_limit = prover.nodes + more);
    }

    pub(crate) fn watch(&mut self, watcher: Option<Watcher>) {
        if let Some(prover) = &mut self.prover {
            prover.watcher = watcher;
        }
    }

    pub(crate) fn resume(&mut self, checkpoint: Checkpoint) {
        if let Some(prover) = &mut self.prover {
            prover.resume(checkpoint);
        }
    }

    pub(crate) fn close_checkpoint(&mut self) -> Result<(), CheckpointError> {
        self.prover.as_mut().map_or(Ok(()), Prover::close_checkpoint)
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.prover.as_ref().map_or(0, |prover| prover.nodes) + self.search.nodes
    }

    fn value_in_book(&self, board: Board<impl Width>) -> Option<BookEntry> {
        self.book.find(self.rules.packed(board)?)
    }

    /// A gain that the book of floors promises the mover.
    pub(crate) fn floor(&self, board: Board<impl Width>) -> Option<BookEntry> {
        self.book.floor(self.rules.packed(board)?)
    }

    /// What is proven of a board without any search.
    pub(crate) fn known(&self, board: Board<impl Width>) -> Bounds {
        match (self.value_in_book(board), self.prover(board)) {
            (Some(entry), _) => Bounds::exactly(entry.gain),
            (None, Some((prover, board))) => prover.bounds(board),
            (None, None) => Bounds::widest(board),
        }
    }

    /// What is proven of a move without any search.
    pub(crate) fn known_after(&self, board: Board<impl Width>, bowl: Bowl) -> Bounds {
        match self.value_in_book(board).filter(|entry| entry.best == bowl) {
            Some(entry) => Bounds::exactly(entry.gain),
            None => {
                let (child, gain) = self.rules.child(board, bowl);
                self.known(child).before(gain)
            }
        }
    }

    /// Tests far from the value are wasted, and this costs a hundredth of the proof.
    pub(crate) fn guess(&mut self, board: Board<impl Width>, deadline: &Deadline) -> Estimate {
        let depth = (self.likely_nodes(board).log2() - 10.0).clamp(4.0, 20.0) as u32;
        let depth = if self.prover(board).is_some() { depth } else { WIDE_GUESS_DEPTH };
        self.search.deepen(board, Limits::selective(depth, None), &deadline.share(0.05), |_| true)
    }

    /// Proves as much of a board as the deadline allows.
    pub(crate) fn prove(&mut self, board: Board<impl Width>, deadline: &Deadline) -> Bounds {
        self.prove_within(board, WHOLE, deadline)
    }

    /// As [`Oracle::prove`], until the bounds leave the window.
    pub(crate) fn prove_within(
        &mut self,
        board: Board<impl Width>,
        window: Window,
        deadline: &Deadline,
    ) -> Bounds {
        let known = self.known(board);
        if known.settles(window) || self.prover(board).is_none() || deadline.passed() {
            return known;
        }
        let guess = self.guess(board, deadline).stones();
        self.prover_mut(board).map_or(known, |(prover, board)| prover.prove(board, guess, window, deadline))
    }

    /// Proves the bounds that there is time for, on a board whose value is out of reach.
    pub(crate) fn bracket(&mut self, board: Board<impl Width>, nodes: f64, deadline: &Deadline) -> Bounds {
        let (known, guess) = (self.known(board), self.guess(board, deadline).stones());
        self.prover_mut(board).map_or(known, |(prover, board)| prover.bracket(board, guess, nodes, deadline))
    }

    /// Proves as much of a move as the deadline allows.
    pub(crate) fn prove_after(
        &mut self,
        board: Board<impl Width>,
        bowl: Bowl,
        window: Window,
        deadline: &Deadline,
    ) -> Bounds {
        let known = self.known_after(board, bowl);
        let (child, gain) = self.rules.child(board, bowl);
        if known.settles(window) {
            known
        } else {
            self.prove_within(child, gain.window_after(window), deadline).before(gain)
        }
    }

    /// Proves one of many boards, from a guess of its gain, and only until the bounds are `enough`.
    pub(crate) fn narrow(
        &mut self,
        board: Board,
        guess: i32,
        deadline: &Deadline,
        enough: impl Fn(Bounds) -> bool,
    ) -> Bounds {
        self.prover
            .as_mut()
            .map_or(Bounds::widest(board), |prover| prover.narrow(board, guess, deadline, enough))
    }

    /// Looks exactly `depth` moves ahead, with no book, table or proof.
    pub(crate) fn search(&mut self, board: Board<impl Width>, depth: u32, deadline: &Deadline) -> Estimate {
        self.search.deepen(board, Limits::exactly(depth), deadline, |_| true)
    }

    /// As [`Oracle::search`], for one move.
    pub(crate) fn search_after(
        &mut self,
        board: Board<impl Width>,
        bowl: Bowl,
        depth: u32,
        deadline: &Deadline,
    ) -> Estimate {
        self.search.after(board, bowl, Limits::exactly(depth), deadline)
    }

    /// A guess from every line of up to `depth` moves, and from the endgame table.
    pub(crate) fn estimate_to(&mut self, board: Board, depth: u32, deadline: &Deadline) -> Estimate {
        self.search.deepen(
            board,
            Limits::up_to(depth, self.prover.as_ref().map(Prover::table)),
            deadline,
            |_| true,
        )
    }

    /// The best guess of one move that the deadline allows.
    pub(crate) fn estimate_after(
        &mut self,
        board: Board<impl Width>,
        bowl: Bowl,
        deadline: &Deadline,
    ) -> Estimate {
        self.search.after(
            board,
            bowl,
            Limits::selective(MAX_DEPTH, self.prover.as_ref().map(Prover::table)),
            deadline,
        )
    }

    /// The best guess that the deadline and `go_on` allow.
    pub(crate) fn estimate(
        &mut self,
        board: Board<impl Width>,
        deadline: &Deadline,
        go_on: impl FnMut(Estimate) -> bool,
    ) -> Estimate {
        self.search.deepen(
            board,
            Limits::selective(MAX_DEPTH, self.prover.as_ref().map(Prover::table)),
            deadline,
            go_on,
        )
    }

    /// Whether sowing `bowl` gains at least `need`. None if that is not proven in time.
    pub(crate) fn move_reaches(
        &mut self,
        board: Board<impl Width>,
        bowl: Bowl,
        need: i32,
        deadline: &Deadline,
    ) -> Option<bool> {
        match self.known_after(board, bowl) {
            known if known.lower >= need => Some(true),
            known if known.upper < need => Some(false),
            _ if self.floor(board).is_some_and(|floor| floor.best == bowl && floor.gain >= need) => {
                Some(true)
            }
            _ => self
                .prover_mut(board)
                .and_then(|(prover, board)| prover.move_reaches(board, bowl, need, deadline)),
        }
    }

    /// A move that gains at least `need`.
    pub(crate) fn move_reaching(
        &mut self,
        board: Board<impl Width>,
        need: i32,
        deadline: &Deadline,
    ) -> Option<Bowl> {
        if let Some(entry) =
            self.value_in_book(board).or(self.floor(board).filter(|floor| floor.gain >= need))
        {
            return (entry.gain >= need).then_some(entry.best);
        }
        match self.prover_mut(board) {
            Some((prover, board)) => prover.move_reaching(board, need, deadline),
            None => {
                let estimate = self.estimate(board, deadline, |_| true);
                (estimate.complete && estimate.stones() >= need).then_some(estimate.best)
            }
        }
    }
}

#[cfg(test)]
impl Oracle {
    pub(crate) fn bookless(rules: Rules) -> Oracle {
        use crate::system::{memory::MIB, vector::Level};
        let proofs = Resources { memory: 256 * MIB, threads: 1, vector: Level::widest() };
        let (algorithm, evaluation) = Default::default();
        let setup = Setup { book: false, tables: None, algorithm, evaluation, search_bytes: MIB, proofs };
        Oracle::new::<anyhow::Error>(rules, &setup, &Deadline::NEVER).unwrap()
    }

    pub(crate) fn with_book(rules: Rules) -> Oracle {
        Oracle { book: Book::embedded(rules), ..Oracle::bookless(rules) }
    }
}
