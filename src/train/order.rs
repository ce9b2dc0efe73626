//! Trains the move order of proofs to pick the move whose proof is smallest.

use fastrand::Rng;

use super::{
    fit::{Example, Model},
    proof_sizes::{GIVE_UP_RATIO, Sample, Sampler, Scratch},
};
use crate::{
    eval::network::Network,
    rules::*,
    search::proof::order::{self, ACTIVE, BOWLS, FEATURES, OrderNetwork, UNITS},
    system::{
        clock::Deadline,
        threads,
        vector::{Level, with_vector},
    },
    tables::Endgame,
};

struct Choice {
    features: [u16; ACTIVE],
    /// What trying each move first costs, against the cheapest; negative if it is no choice.
    regrets: [f32; BOWLS],
    weight: f32,
    mix: f32,
}
pub fn envf(n: &str, d: f32) -> f32 {
    std::env::var(n).map_or(d, |v| v.parse().unwrap())
}

impl Choice {
    fn new(sample: &Sample, p: [f32; 4]) -> Choice {
        let rules = Rules::new(BOWLS, Capture::BOTH[sample.capture as usize]);
        let board = Board { mine: Bowls(sample.mine), theirs: Bowls(sample.theirs) };
        let mut banked = [0; BOWLS];
        for bowl in board.moves() {
            banked[bowl] = rules.child(board, bowl).1.net.max(0) as u8;
        }
        let least = sample.nodes.into_iter().filter(|&nodes| nodes > 0).min().unwrap_or(1) as f32 + 1.0;
        let regret = |nodes: u32| {
            if nodes == 0 {
                -1.0
            } else {
                let r = (nodes as f32 + 1.0) / least;
                if r > GIVE_UP_RATIO as f32 { p[2] } else { r.ln() }
            }
        };
        Choice {
            features: order::features(rules, board, sample.need, sample.table_stones.into(), &banked),
            regrets: sample.nodes.map(regret),
            weight: least.powf(p[0]) / 10f32.powf(p[0]),
            mix: p[1],
        }
    }
}

impl Example<BOWLS> for Choice {
    fn features(&self) -> &[u16] {
        &self.features
    }

    #[inline(always)]
    fn loss(&self, outputs: [f32; BOWLS]) -> (f32, [f32; BOWLS]) {
        let softmax = |logits: [f32; BOWLS]| {
            let logits: [f32; BOWLS] =
                std::array::from_fn(|b| if self.regrets[b] < 0.0 { f32::MIN } else { logits[b] });
            let top = logits.into_iter().fold(f32::MIN, f32::max);
            let odds = logits.map(|logit| if logit - top < -30.0 { 0.0 } else { (logit - top).exp() });
            let total: f32 = odds.iter().sum();
            odds.map(|odds| odds / total)
        };
        let (chances, wanted) = (softmax(outputs), softmax(self.regrets.map(|regret| -3.0 * regret)));
        let expected: f32 = chances.iter().zip(self.regrets).map(|(chance, regret)| chance * regret).sum();
        let slope = |b: usize| {
            self.weight * (self.mix * (chances[b] - wanted[b]) + chances[b] * (self.regrets[b] - expected))
        };
        let top = (0..BOWLS).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap();
        (self.regrets[top], std::array::from_fn(slope))
    }
}

#[test]
#[ignore]
fn lab_gen() {
    let tables = Capture::BOTH.map(|capture| {
        let t = Endgame::new(Rules::new(BOWLS, capture), 22).unwrap();
        t.grow(22, Level::widest(), 2, &Deadline::NEVER);
        t
    });
    let seed = envf("SEED", 0.0) as u64;
    let samples: Vec<Sample> = threads::map(2, envf("ROOTS", 100.0) as usize, || Scratch::new().unwrap(), |scratch, job| {
        let mut random = Rng::with_seed(seed << 32 | job as u64);
        let table = &tables[job % 2];
        let lookup = table.lookup().up_to(random.u32(16..=22));
        with_vector!(Level::widest(), vector => Sampler { vector, rules: table.rules(), table: lookup, network: order::embedded(), random }.sample_one_root(scratch))
    }).concat();
    let mut h = [0; 16];
    for s in &samples {
        h[s.nodes.iter().filter(|&&n| n > 0).min().unwrap().ilog2() as usize] += 1;
    }
    println!("{} {h:?}", samples.len());
    std::fs::write(format!("/tmp/wt/samples{seed}.bin"), bytemuck::cast_slice(&samples)).unwrap();
}

#[test]
#[ignore]
fn lab_fit() {
    let p = [envf("W", 0.2), envf("MIX", 0.3), envf("FAIL", 1.6), 0.0];
    let mut examples = Vec::new();
    for f in std::env::var("SETS").unwrap().split(',') {
        let bytes = std::fs::read(format!("/tmp/wt/samples{f}.bin")).unwrap();
        examples.extend(
            bytes.chunks(size_of::<Sample>()).map(|b| Choice::new(&bytemuck::pod_read_unaligned(b), p)),
        );
    }
    let mut random = Rng::with_seed(1);
    let mut model = Model::<UNITS, BOWLS>::random(&order::scales(), &mut random);
    println!("loss {}", model.fit(&mut examples, envf("EPOCHS", 6.0) as usize, &mut random));
    std::fs::write(std::env::var("OUT").unwrap(), model.to_bytes()).unwrap();
}
