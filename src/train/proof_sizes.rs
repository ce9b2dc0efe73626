//! Samples the boards of real proofs where one move suffices, and measures each move's proof there.

use std::{collections::HashSet, io};

use fastrand::Rng;

use crate::{
    rules::{Board, Bowls, Rules},
    search::proof::{
        Bounds, ProofSearcher, ProofTranspositions, Tables, need_after,
        order::{BOWLS, OrderNetwork},
    },
    system::{clock::Deadline, limits::MIB, vector::Vector},
    tables::Lookup,
};

/// A move is given up once it has cost this many times the cheapest.
pub(super) const GIVE_UP_RATIO: u64 = 3;
const MOST_NODES_A_ROOT: u64 = 80_000;
const MOST_NODES_A_SAMPLE: u64 = 8192;
/// Proofs this small share next to nothing, so the table is not cleared between them.
const TINY_PROOF: u64 = 16;

pub(super) struct Sample {
    pub board: Board,
    pub need: i32,
    /// The nodes that each move's proof took: `u32::MAX` if it failed or was given up, none if the move
    /// needs no search.
    pub nodes: [Option<u32>; BOWLS],
}

pub(super) struct Sampler<'a, V> {
    pub vector: V,
    pub rules: Rules,
    pub table: Lookup<'a>,
    pub network: Option<&'a OrderNetwork>,
}

impl<V: Vector> Sampler<'_, V> {
    /// Proves one random opening as far as the node limit allows, and samples that proof.
    pub(super) fn of_one_root(&self, random: &mut Rng) -> io::Result<Vec<Sample>> {
        let (proof, scratch) = (ProofTranspositions::new(2 * MIB)?, ProofTranspositions::new(0)?);
        let (root, mut searcher) = (self.random_root(random), self.searcher(&proof));
        let (mut bounds, mut need) = (Bounds::widest(root), root.stones() as i32 % 2);
        let mut open = Vec::new();
        while !bounds.is_exact() {
            need = need.clamp(bounds.lower + 2, bounds.upper);
            open.push((root, need));
            let Some(result) = searcher.test(root, need, MOST_NODES_A_ROOT - searcher.nodes) else { break };
            bounds.narrow(need, result);
        }
        let (mut seen, mut samples) = (HashSet::new(), Vec::new());
        while let Some((board, need)) = open.pop() {
            // Big proofs are rare and matter most, but cost most to measure.
            let cost = searcher.cost(board);
            let chosen = cost <= MOST_NODES_A_SAMPLE && random.f64() < 0.02 * (cost as f64).sqrt();
            if chosen && searcher.bounds(board).lower >= need {
                samples.extend(self.measure(board, need, cost, &scratch));
            }
            for (child, gain) in board.moves().map(|bowl| self.rules.child(board, bowl)) {
                if child.stones() > self.table.stones && searcher.cost(child) > 1 && seen.insert(child) {
                    open.push((child, need_after(need, gain)));
                }
            }
        }
        Ok(samples)
    }

    fn searcher<'s>(&'s self, transpositions: &'s ProofTranspositions) -> ProofSearcher<'s, V> {
        static NEVER: Deadline = Deadline::NEVER;
        ProofSearcher::new(self.vector, self.rules, Tables { endgame: self.table, transpositions }, &NEVER)
            .ordered_by(self.network)
    }

    /// A few random moves from an uneven start, so that no usual start is trained on.
    fn random_root(&self, random: &mut Rng) -> Board {
        loop {
            let least = random.u8(2..=4);
            let mut side = || Bowls::from_counts(&[(); BOWLS].map(|()| least + random.u8(0..=3)));
            let mut board = Board { mine: side(), theirs: side() };
            for _ in 0..random.usize(0..12) {
                if let Some(bowl) = random.choice(board.moves().collect::<Vec<_>>()) {
                    board = self.rules.child(board, bowl).0;
                }
            }
            if board.stones() > self.table.stones + 10 {
                return board;
            }
        }
    }

    /// None if the board leaves no choice to make.
    fn measure(
        &self,
        board: Board,
        need: i32,
        expected: u64,
        transpositions: &ProofTranspositions,
    ) -> Option<Sample> {
        transpositions.clear();
        let mut searcher = self.searcher(transpositions);
        let mut moves = Vec::new();
        for bowl in board.moves().rev() {
            let (child, gain) = self.rules.child(board, bowl);
            let bounds = searcher.bounds(child).before(gain);
            if bounds.lower >= need {
                return None;
            } else if bounds.upper >= need {
                moves.push((bowl, child, gain));
            }
        }
        let (mut nodes, mut limit) = ([None; BOWLS], GIVE_UP_RATIO * expected.max(2));
        for &(bowl, child, gain) in moves.iter().filter(|_| moves.len() > 1) {
            if expected > TINY_PROOF {
                transpositions.clear();
            }
            let before = searcher.nodes;
            let result = searcher.test(child, need_after(need, gain), limit);
            let spent = (searcher.nodes - before).max(1);
            nodes[bowl] = Some(u32::MAX);
            if result.is_some_and(|rest| gain.plus(rest) >= need) {
                (nodes[bowl], limit) = (Some(spent as u32), limit.min(GIVE_UP_RATIO * (spent + 1)));
            }
        }
        nodes.iter().flatten().any(|&nodes| nodes < u32::MAX).then_some(Sample { board, need, nodes })
    }
}
