//! The opening book, and the oracle that asks the book and the two searches in turn.

mod opening;

use std::{io, path::Path};

pub(crate) use opening::{BOWLS, Book, STONES_A_BOWL, compile};

use crate::{
    board::{Board, Bowl, Rules},
    eval::Evaluation,
    search::{
        depth_limited::{Algorithm, DepthLimitedSearch, Estimate, Limits, MAX_DEPTH},
        proof::{Bounds, Checkpoint, CheckpointError, Prover, Resources, Watcher, likely_nodes},
    },
    system::clock::Deadline,
    tables::{Endgame, TableError},
};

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

/// It makes every table and keeps them to itself.
pub(crate) struct Oracle {
    pub rules: Rules,
    book: Book,
    prover: Prover,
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
        let stored = match tables.map(|folder| Endgame::open(folder, rules, deadline)) {
            Some(Err(error)) if error.is_out_of_memory() => None,
            stored => stored.transpose()?,
        };
        Ok(Oracle {
            rules,
            book: if book { Book::embedded(rules) } else { Book::NONE },
            prover: Prover::new(rules, proofs, stored)?,
            search: DepthLimitedSearch::new(rules, algorithm, evaluation, proofs.vector, search_bytes)
                .on_threads(proofs.threads),
        })
    }

    pub(crate) fn book(&self) -> Book {
        self.book
    }

    /// The stones in play up to which the endgame table is in use.
    pub(crate) fn table_stones(&self) -> u32 {
        self.prover.table().stones
    }

    pub(crate) fn likely_seconds(&self, board: Board) -> f64 {
        self.prover.likely_seconds(board)
    }

    /// Brings the tables to the sizes that suit a proof of so many nodes from this board.
    pub(crate) fn grow_for(&mut self, board: Board, nodes: f64, deadline: &Deadline) {
        self.prover.grow_for(board, nodes, deadline);
    }

    /// Proofs give up once they have taken so many more nodes.
    pub(crate) fn limit_nodes(&mut self, more: u64) {
        self.prover.node_limit = self.prover.nodes + more;
    }

    pub(crate) fn watch(&mut self, watcher: Option<Watcher>) {
        self.prover.watcher = watcher;
    }

    pub(crate) fn resume(&mut self, checkpoint: Checkpoint) {
        self.prover.resume(checkpoint);
    }

    pub(crate) fn close_checkpoint(&mut self) -> Result<(), CheckpointError> {
        self.prover.close_checkpoint()
    }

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

    /// Proves one of many boards, from a guess of its gain, and only until the bounds are `enough`.
    pub(crate) fn narrow(
        &mut self,
        board: Board,
        guess: i32,
        deadline: &Deadline,
        enough: impl Fn(Bounds) -> bool,
    ) -> Bounds {
        self.prover.narrow(board, guess, deadline, enough)
    }

    /// Looks exactly `depth` moves ahead, with no book, table or proof.
    pub(crate) fn search(&mut self, board: Board, depth: u32, deadline: &Deadline) -> Estimate {
        self.search.deepen(board, Limits::exactly(depth), deadline, |_| true)
    }

    /// As [`Oracle::search`], for one move.
    pub(crate) fn search_after(
        &mut self,
        board: Board,
        bowl: Bowl,
        depth: u32,
        deadline: &Deadline,
    ) -> Estimate {
        self.search.after(board, bowl, Limits::exactly(depth), deadline)
    }

    /// A guess from every line of up to `depth` moves, and from the endgame table.
    pub(crate) fn estimate_to(&mut self, board: Board, depth: u32, deadline: &Deadline) -> Estimate {
        self.search.deepen(board, Limits::up_to(depth, self.prover.table()), deadline, |_| true)
    }

    /// The best guess of one move that the deadline allows.
    pub(crate) fn estimate_after(&mut self, board: Board, bowl: Bowl, deadline: &Deadline) -> Estimate {
        self.search.after(board, bowl, Limits::selective(MAX_DEPTH, Some(self.prover.table())), deadline)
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

#[cfg(test)]
mod tests {
    use super::{opening::LEAST_STONES, *};
    use crate::{
        board::{Board, Rules},
        rules::{Capture, Position},
        search::proof::Bounds,
        system::{clock::Deadline, memory::MIB},
    };

    /// The boards on which a side that follows the book moves, against random moves, until the book ends.
    fn followed(rules: Rules, random: &mut fastrand::Rng) -> Vec<Board> {
        let (mut board, mut ours, mut boards) =
            (Board::of(&Position::start(6, 4).unwrap()), random.bool(), Vec::new());
        while board.stones() >= LEAST_STONES {
            let bowl = match ours {
                true => {
                    Book::embedded(rules).find(board).expect("the book has an answer to every opponent").best
                }
                false => random.choice(board.moves().collect::<Vec<_>>()).unwrap(),
            };
            boards.extend(ours.then_some(board));
            let (child, gain) = rules.child(board, bowl);
            (board, ours) = (child, ours != gain.passed);
        }
        boards
    }

    #[test]
    fn a_sample_of_the_book_is_proven_again() {
        for rules in Capture::BOTH.map(|capture| Rules::new(BOWLS, capture)) {
            let (mut oracle, mut random) = (Oracle::bookless(rules), fastrand::Rng::with_seed(7));
            let mut boards: Vec<Board> = (0..500).flat_map(|_| followed(rules, &mut random)).collect();
            boards.sort();
            boards.dedup();
            for board in random.choose_multiple(boards, 12) {
                let entry = Book::embedded(rules).find(board).unwrap();
                assert_eq!(oracle.prove(board, &Deadline::NEVER), Bounds::exactly(entry.gain));
                assert_eq!(oracle.move_reaches(board, entry.best, entry.gain, &Deadline::NEVER), Some(true));
            }
        }
    }

    #[test]
    fn the_books_are_small() {
        let bytes = Capture::BOTH.map(|capture| size_of_val(Book::embedded(Rules::new(BOWLS, capture)).0));
        assert!(bytes.iter().sum::<usize>() < 2 * MIB);
    }
}
