//! Everything that can say what a board is worth: the book, then a proof, then an estimate.

use super::Book;
use crate::{
    rules::{Board, Bowl, Rules},
    search::{
        depth_limited::{DepthLimitedSearch, Estimate, Limits, MAX_DEPTH},
        proof::{Bounds, Prover, likely_nodes},
    },
    system::clock::Deadline,
};

pub(crate) struct Oracle {
    pub rules: Rules,
    pub book: Book,
    pub prover: Prover,
    pub search: DepthLimitedSearch,
}

impl Oracle {
    pub(crate) fn nodes(&self) -> u64 {
        self.prover.nodes + self.search.nodes
    }

    /// What is proven of a board without any search.
    pub(crate) fn known(&self, board: Board) -> Bounds {
        self.book.find(board).map_or_else(|| self.prover.bounds(board), |entry| Bounds::exactly(entry.gain))
    }

    /// What is proven of a move without any search.
    pub(crate) fn known_after(&self, board: Board, bowl: Bowl) -> Bounds {
        match self.book.find(board).filter(|entry| entry.best == bowl) {
            Some(entry) => Bounds::exactly(entry.gain),
            None => {
                let (child, gain) = self.rules.child(board, bowl);
                self.known(child).before(gain)
            }
        }
    }

    /// Proves as much of a board as the deadline allows.
    pub(crate) fn prove(&mut self, board: Board, deadline: &Deadline) -> Bounds {
        let known = self.known(board);
        if known.is_exact() || deadline.passed() {
            return known;
        }
        // Tests far from the value are wasted, and a guess costs a hundredth of the proof.
        let depth = (likely_nodes(self.rules, board) / 100.0).clamp(4.0, 1e6).ln() as u32;
        let guess =
            self.search.deepen(board, Limits::selective(depth, None), &deadline.share(0.05), |_| true);
        self.prover.prove(board, guess.stones(), deadline)
    }

    /// Proves as much of a move as the deadline allows.
    pub(crate) fn prove_after(&mut self, board: Board, bowl: Bowl, deadline: &Deadline) -> Bounds {
        let known = self.known_after(board, bowl);
        let (child, gain) = self.rules.child(board, bowl);
        if known.is_exact() { known } else { self.prove(child, deadline).before(gain) }
    }

    /// The best guess that the deadline and `go_on` allow.
    pub(crate) fn estimate(
        &mut self,
        board: Board,
        deadline: &Deadline,
        go_on: impl FnMut(Estimate) -> bool,
    ) -> Estimate {
        self.search.deepen(board, Limits::selective(MAX_DEPTH, Some(self.prover.table())), deadline, go_on)
    }

    /// Whether sowing `bowl` gains at least `need`. None if that is not proven in time.
    pub(crate) fn move_reaches(
        &mut self,
        board: Board,
        bowl: Bowl,
        need: i32,
        deadline: &Deadline,
    ) -> Option<bool> {
        match self.known_after(board, bowl) {
            known if known.lower >= need => Some(true),
            known if known.upper < need => Some(false),
            _ => self.prover.move_reaches(board, bowl, need, deadline),
        }
    }

    /// A move that gains at least `need`.
    pub(crate) fn move_reaching(&mut self, board: Board, need: i32, deadline: &Deadline) -> Option<Bowl> {
        match self.book.find(board) {
            Some(entry) => (entry.gain >= need).then_some(entry.best),
            None => self.prover.move_reaching(board, need, deadline),
        }
    }
}

#[cfg(test)]
impl Oracle {
    pub(crate) fn bookless(rules: Rules) -> Oracle {
        use crate::{
            search::proof::Resources,
            system::{limits::MIB, vector::Level},
        };
        let vector = Level::widest();
        let prover = Prover::new(rules, Resources { memory: 256 * MIB, threads: 1, vector }, None).unwrap();
        Oracle {
            rules,
            book: Book::NONE,
            prover,
            search: DepthLimitedSearch::new(rules, <_>::default(), <_>::default(), vector, MIB),
        }
    }
}
