//! Trains the move order of proofs to pick the move whose proof is smallest.
//!
//! Each round measures proofs made with the order of the round before, and fits all measurements so far.

use std::io;

use fastrand::Rng;

use super::{
    Training,
    fit::{Example, FloatNetwork},
    proof_sizes::{GIVE_UP_RATIO, Sample, Sampler},
};
use crate::{
    eval::network::Network,
    rules::Rules,
    search::proof::order::{self, ACTIVE, BOWLS, OrderNetwork, UNITS},
    system::{
        threads,
        vector::{Level, with_vector},
    },
    tables::Endgame,
};

const ROOTS_OF_EACH_ROUND: [usize; 4] = [500, 1500, 5000, 9000];
const EPOCHS: usize = 8;
/// Samples use tables of up to this many stones fewer than the biggest, so that the order suits any.
const TABLE_SPREAD: u32 = 6;
/// The regret of a move that fails or is given up: the logarithm of about five times the cheapest proof.
const FAILURE: f32 = 1.6;
/// The weight of imitating the cheapest moves, which keeps the slope alive where the network is sure and wrong.
const IMITATION: f32 = 0.3;

struct Choice {
    features: [u16; ACTIVE],
    /// The logarithm of each move's cost over the cheapest's; infinite where there is nothing to choose.
    regrets: [f32; BOWLS],
    weight: f32,
}

impl Choice {
    fn new(rules: Rules, table_stones: u32, &Sample { board, need, nodes }: &Sample) -> Choice {
        let mut banked = [0; BOWLS];
        board.moves().for_each(|bowl| banked[bowl] = rules.child(board, bowl).1.net.max(0) as u8);
        let least = nodes.into_iter().flatten().min().unwrap_or(1) as f32 + 1.0;
        let regret = |ratio: f32| if ratio > GIVE_UP_RATIO as f32 { FAILURE } else { ratio.ln() };
        Choice {
            features: order::features(rules, board, need, table_stones, &banked),
            regrets: nodes
                .map(|nodes| nodes.map_or(f32::INFINITY, |nodes| regret((nodes as f32 + 1.0) / least))),
            // Big proofs matter more, but they are few: a steeper weight only fits their noise.
            weight: (least / 10.0).powf(0.2),
        }
    }

    #[inline(always)]
    fn softmax(&self, mut logits: [f32; BOWLS]) -> [f32; BOWLS] {
        for (logit, regret) in logits.iter_mut().zip(self.regrets) {
            *logit = if regret.is_finite() { *logit } else { f32::MIN };
        }
        let top = logits.into_iter().fold(f32::MIN, f32::max);
        let odds = logits.map(|logit| if logit - top < -30.0 { 0.0 } else { (logit - top).exp() });
        let total: f32 = odds.iter().sum();
        odds.map(|odds| odds / total)
    }
}

impl Example<BOWLS> for Choice {
    #[inline(always)]
    fn features(&self) -> &[u16] {
        &self.features
    }

    /// The regret expected of a move drawn by the outputs.
    #[inline(always)]
    fn loss(&self, outputs: [f32; BOWLS]) -> (f32, [f32; BOWLS]) {
        let regrets = self.regrets.map(|regret| regret.min(FAILURE));
        let (chances, wanted) = (self.softmax(outputs), self.softmax(regrets.map(|regret| -3.0 * regret)));
        let expected: f32 = chances.iter().zip(regrets).map(|(chance, regret)| chance * regret).sum();
        let slope = |bowl: usize| {
            self.weight
                * (IMITATION * (chances[bowl] - wanted[bowl]) + chances[bowl] * (regrets[bowl] - expected))
        };
        (expected, std::array::from_fn(slope))
    }
}

impl Training<'_> {
    /// The weights of the move order.
    ///
    /// # Errors
    /// If there is no memory for the tables.
    pub fn order(&self) -> io::Result<Vec<u8>> {
        let tables = self.tables(BOWLS, 640)?;
        let mut random = Rng::with_seed(self.seed);
        let mut floats = FloatNetwork::<UNITS, BOWLS>::random(&order::scales(), &mut random);
        let (mut network, mut choices): (Option<Box<OrderNetwork>>, Vec<Choice>) = (None, Vec::new());
        for roots in ROOTS_OF_EACH_ROUND {
            let seeds: Vec<u64> = (0..self.scaled(roots)).map(|_| random.u64(..)).collect();
            let of_root = |job: usize| choices_of_one_root(&tables[job % 2], network.as_deref(), seeds[job]);
            for more in threads::map(self.threads, seeds.len(), of_root) {
                choices.extend(more?);
            }
            let loss = floats.fit(&mut choices, EPOCHS, 1.0, &mut random);
            (self.report)(choices.len(), loss);
            network = Network::from_bytes(&floats.to_bytes());
        }
        Ok(floats.to_bytes())
    }
}

fn choices_of_one_root(
    table: &Endgame,
    network: Option<&OrderNetwork>,
    seed: u64,
) -> io::Result<Vec<Choice>> {
    let (rules, mut random) = (table.rules(), Rng::with_seed(seed));
    let table = table.lookup().up_to(table.capacity().saturating_sub(random.u32(0..=TABLE_SPREAD)));
    let samples = with_vector!(Level::widest(), vector => Sampler { vector, rules, table, network }.of_one_root(&mut random))?;
    Ok(samples.iter().map(|sample| Choice::new(rules, table.stones, sample)).collect())
}
