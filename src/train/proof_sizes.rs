//! Samples the boards of real proofs where one move suffices, and measures each move's proof there.

use std::collections::HashSet;

use fastrand::Rng;

use crate::{
    rules::{Board, Bowls, Rules},
    search::proof::{
        Bounds, Searcher, Transpositions, need_after,
        order::{BOWLS, OrderNetwork},
    },
    system::{clock::Deadline, limits::MIB, vector::Vector},
    tables::Lookup,
};

/// A move is given up once it has cost this many times the cheapest.
pub const GIVE_UP_RATIO: u64 = 3;
const MOST_NODES_A_ROOT: u64 = 80_000;
const MOST_NODES_A_SAMPLE: u64 = 8192;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Sample {
    pub mine: u64,
    pub theirs: u64,
    pub need: i32,
    pub table_stones: u16,
    pub capture: u16,
    /// The nodes that each move's proof took: `u32::MAX` if it failed or was given up, zero if the move
    /// needs no search.
    pub nodes: [u32; BOWLS],
}

pub struct Sampler<'a, V> {
    pub vector: V,
    pub rules: Rules,
    pub table: Lookup<'a>,
    pub network: Option<&'a OrderNetwork>,
    pub random: Rng,
}

/// The transposition tables of one thread: for the proof that is sampled, and for cheap and costly samples.
pub struct Scratch([Transpositions; 3]);

impl Scratch {
    pub fn new() -> std::io::Result<Scratch> {
        Ok(Scratch([Transpositions::new(4 * MIB)?, Transpositions::new(0)?, Transpositions::new(0)?]))
    }
}

impl<'a, V: Vector> Sampler<'a, V> {
    /// Proves one random opening as far as the node limit allows, and samples that proof.
    pub fn sample_one_root(&mut self, scratch: &'a Scratch) -> Vec<Sample> {
        let root = self.random_root();
        scratch.0[0].clear();
        let mut searcher = self.searcher(&scratch.0[0]);
        let (mut bounds, mut need) = (Bounds::widest(root), root.stones() as i32 % 2);
        let mut open = Vec::new();
        while !bounds.is_exact() {
            open.push((root, need));
            let Some(result) = searcher.test(root, need, MOST_NODES_A_ROOT.saturating_sub(searcher.nodes))
            else {
                break;
            };
            bounds.narrow(need, result);
            need = if result >= need { result + 2 } else { result };
        }
        let (mut seen, mut samples) = (HashSet::new(), Vec::new());
        while let Some((board, need)) = open.pop() {
            let cost = searcher.cost(board);
            let chance = 0.02 * (cost as f64).sqrt();
            if searcher.bounds(board).lower >= need
                && cost <= MOST_NODES_A_SAMPLE
                && self.random.f64() < chance
            {
                samples.extend(self.measure(board, need, cost, &scratch.0[1]));
            }
            for (child, gain) in board.moves().map(|bowl| self.rules.child(board, bowl)) {
                if child.stones() > self.table.stones && searcher.cost(child) > 1 && seen.insert(child) {
                    open.push((child, need_after(need, gain)));
                }
            }
        }
        samples
    }

    fn searcher(&self, known: &'a Transpositions) -> Searcher<'a, V> {
        static NEVER: Deadline = Deadline::NEVER;
        Searcher::new(self.vector, self.rules, self.table, known, &NEVER).ordered_by(self.network)
    }

    /// A few random moves from an uneven start, so that no usual start is trained on.
    fn random_root(&mut self) -> Board {
        loop {
            let least = self.random.u8(2..=4);
            let mut side = || Bowls::from_counts(&[(); BOWLS].map(|()| least + self.random.u8(0..=3)));
            let mut board = Board { mine: side(), theirs: side() };
            for _ in 0..self.random.usize(0..12) {
                if let Some(bowl) = self.random.choice(board.moves().collect::<Vec<_>>()) {
                    board = self.rules.child(board, bowl).0;
                }
            }
            if board.stones() > self.table.stones + 10 {
                return board;
            }
        }
    }

    fn measure(&self, board: Board, need: i32, expected: u64, known: &'a Transpositions) -> Option<Sample> {
        known.clear();
        let mut searcher = self.searcher(known);
        let mut nodes = [0; BOWLS];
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
        let mut limit = GIVE_UP_RATIO * expected.max(2);
        for &(bowl, child, gain) in moves.iter().filter(|_| moves.len() > 1) {
            if expected > 16 {
                known.clear();
            }
            let before = searcher.nodes;
            let proven = searcher
                .test(child, need_after(need, gain), limit)
                .is_some_and(|rest| gain.plus(rest) >= need);
            let spent = (searcher.nodes - before).max(1);
            nodes[bowl] = if proven { spent as u32 } else { u32::MAX };
            if proven {
                limit = limit.min(GIVE_UP_RATIO * (spent + 1));
            }
        }
        let sample = Sample {
            mine: board.mine.0,
            theirs: board.theirs.0,
            need,
            table_stones: self.table.stones as u16,
            capture: self.rules.capture() as u16,
            nodes,
        };
        nodes.iter().any(|nodes| (1..u32::MAX).contains(nodes)).then_some(sample)
    }
}
