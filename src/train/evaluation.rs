//! Trains the evaluation on games that the engine plays against itself.
//!
//! A board's target blends its own search value with those of the boards that followed it (TD(lambda)),
//! down to the endgame table, whose values are exact. Each round plays with the network of the round before.

use fastrand::Rng;

use super::fit::{Example, Model};
use crate::{
    eval::{
        Evaluation, STONE,
        learned::{self, COUNTS, FEATURES, OUTPUT_STONES, OUTPUTS, UNITS, ValueNetwork},
        network::Network,
    },
    rules::{Board, Bowls, Capture, MAX_BOWLS, Rules},
    search::lookahead::{Algorithm, Lookahead, Question},
    system::{clock::Deadline, limits::MIB, threads, vector::Level},
    tables::{Endgame, Lookup},
};

const ROUNDS: usize = 12;
const GAMES_A_JOB: usize = 50;
/// A round learns from its own games and those of this many rounds before.
const ROUNDS_KEPT: usize = 2;
const DEPTH: u32 = 5;
const LAMBDA: f32 = 0.75;
/// Searches meet many boards that good play would not.
const RANDOM_MOVES: f32 = 0.15;

#[derive(Clone)]
struct Valued {
    features: [u16; 2 * MAX_BOWLS],
    active: u8,
    output: u8,
    gain: f32,
}

impl Example<OUTPUTS> for Valued {
    #[inline(always)]
    fn features(&self) -> &[u16] {
        &self.features[..usize::from(self.active)]
    }

    #[inline(always)]
    fn loss(&self, outputs: [f32; OUTPUTS]) -> (f32, [f32; OUTPUTS]) {
        let error = outputs[usize::from(self.output)] - self.gain / OUTPUT_STONES;
        let mut slopes = [0.0; OUTPUTS];
        slopes[usize::from(self.output)] = error.clamp(-0.5, 0.5);
        (error.abs() * OUTPUT_STONES, slopes)
    }
}

/// The weights for a board of this many bowls. `report` is told each round's examples and mean error.
pub fn train(
    bowls: usize,
    games_a_round: usize,
    seed: u64,
    threads: usize,
    mut report: impl FnMut(usize, f32),
) -> std::io::Result<Vec<u8>> {
    let table_bytes = (games_a_round * 10_000).min(256 * MIB);
    let tables = super::tables(bowls, Endgame::stones_fitting(bowls, table_bytes), threads)?;
    let mut random = Rng::with_seed(seed);
    let mut model = Model::<UNITS, OUTPUTS>::random(&[COUNTS; FEATURES / COUNTS], &mut random);
    let (mut network, mut rounds): (Option<Box<ValueNetwork>>, Vec<Vec<Valued>>) = (None, Vec::new());
    for _ in 0..ROUNDS {
        let seeds: Vec<u64> = (0..games_a_round.div_ceil(GAMES_A_JOB)).map(|_| random.u64(..)).collect();
        let examples = threads::map(
            threads,
            seeds.len(),
            || (),
            |(), job| {
                let (table, mut random) = (&tables[job % 2], Rng::with_seed(seeds[job]));
                let lookahead = Lookahead::new(
                    table.rules(),
                    Algorithm::AlphaBeta,
                    Evaluation::Handmade,
                    Level::widest(),
                    0,
                );
                let mut lookahead = lookahead.judged_by(network.as_deref());
                (0..GAMES_A_JOB)
                    .flat_map(|_| play(table.rules(), table.lookup(), &mut lookahead, &mut random))
                    .collect::<Vec<_>>()
            },
        );
        rounds.insert(0, examples.concat());
        rounds.truncate(1 + ROUNDS_KEPT);
        let mut examples = rounds.concat();
        let error = model.fit(&mut examples, 1, &mut random);
        report(examples.len(), error);
        network = Network::from_bytes(&model.to_bytes());
    }
    Ok(model.to_bytes())
}

/// One game's boards with their targets.
fn play(rules: Rules, table: Lookup, lookahead: &mut Lookahead, random: &mut Rng) -> Vec<Valued> {
    let stones = random.u8(4..=rules.bowls().max(4) as u8 + 1);
    let start = Bowls::from_counts(&vec![stones; rules.bowls()]);
    let (mut board, mut turns) = (Board { mine: start, theirs: start }, Vec::new());
    while board.stones() > table.stones / 2 {
        let depth = if board.stones() <= table.stones { 1 } else { DEPTH };
        let estimate = lookahead.deepen(board, Question::up_to(depth, table), &Deadline::NEVER, |_| true);
        let strays = turns.len() < 4 || random.f32() < RANDOM_MOVES;
        let bowl =
            random.choice(board.moves().collect::<Vec<_>>()).filter(|_| strays).unwrap_or(estimate.best);
        let (child, gain) = rules.child(board, bowl);
        turns.push((board, estimate, (bowl == estimate.best && !estimate.complete).then_some(gain)));
        board = child;
    }
    let mut later = table.gain(board).unwrap_or(0) as f32;
    let valued = |(board, estimate, followed): (
        Board,
        crate::search::lookahead::Estimate,
        Option<crate::rules::Gain>,
    )| {
        let searched = estimate.value as f32 / STONE as f32;
        let outcome =
            followed.map_or(searched, |gain| gain.net as f32 + if gain.passed { -later } else { later });
        later = LAMBDA * outcome + (1.0 - LAMBDA) * searched;
        let (mut features, far_moves) = ([0; 2 * MAX_BOWLS], random.bool());
        features
            .iter_mut()
            .zip(learned::features(rules.bowls(), board, far_moves))
            .for_each(|(slot, feature)| *slot = feature);
        Valued {
            features,
            active: 2 * rules.bowls() as u8,
            output: learned::output(rules.capture(), far_moves) as u8,
            gain: later,
        }
    };
    turns.into_iter().rev().map(valued).collect()
}
#[test]
#[ignore]
fn lab_eval() {
    let b = super::order::envf("B", 6.0) as usize;
    let w = train(b, super::order::envf("GAMES", 2000.0) as usize, 0, 2, |n, e| println!("{n} {e}")).unwrap();
    std::fs::write(format!("embedded/evaluation-{b}.bin"), w).unwrap();
}
