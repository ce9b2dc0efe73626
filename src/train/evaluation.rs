//! Trains the evaluation on games that the engine plays against itself.
//!
//! A board's target blends its own search value with those of the boards that followed it (TD(lambda)),
//! down to the endgame table, whose values are exact. Each round plays with the network of the round before.

use fastrand::Rng;

use super::{
    Training,
    fit::{Example, FloatNetwork, Moments},
};
use crate::{
    eval::{
        Evaluation, STONE,
        learned::{self, ACTIVATION, COUNTS, FEATURES, OUTPUT_STONES, OUTPUTS, UNITS, ValueNetwork},
        network::Network,
    },
    rules::{Board, Bowls, Gain, Rules},
    search::depth_limited::{Algorithm, DepthLimitedSearch, Estimate, Limits},
    system::{clock::Deadline, threads, vector::Level},
    tables::Lookup,
};

const ROUNDS: usize = 16;
const JOBS_A_ROUND: usize = 300;
const GAMES_A_JOB: usize = 50;
/// A round learns from its own games and those of this many rounds before.
const ROUNDS_KEPT: usize = 2;
const BATCH: usize = 512;
const FIRST_RATE: f32 = 0.004;
const DEPTH: u32 = 4;
const LAMBDA: f32 = 0.75;
/// Searches meet many boards that good play would not.
const RANDOM_MOVES: f32 = 0.15;

impl Training<'_> {
    /// The weights of the evaluation for a board of this many bowls.
    ///
    /// # Errors
    /// If there is no memory for the tables.
    pub fn evaluation(&self, bowls: usize) -> std::io::Result<Vec<u8>> {
        let tables = self.tables(bowls, 256)?;
        let mut random = Rng::with_seed(self.seed);
        let mut floats = FloatNetwork::<UNITS>::random(
            ACTIVATION,
            &[COUNTS; FEATURES / COUNTS],
            &[1; OUTPUTS],
            &mut random,
        );
        let (mut network, mut rounds): (Option<Box<ValueNetwork>>, Vec<Vec<Example>>) = (None, Vec::new());
        for round in 0..ROUNDS {
            let seeds: Vec<u64> = (0..self.scaled(JOBS_A_ROUND)).map(|_| random.u64(..)).collect();
            let examples = threads::map(self.threads, seeds.len(), |job| {
                let (table, mut random) = (&tables[job % 2], Rng::with_seed(seeds[job]));
                let mut search = DepthLimitedSearch::new(
                    table.rules(),
                    Algorithm::AlphaBeta,
                    Evaluation::Handmade,
                    Level::widest(),
                    0,
                )
                .evaluated_by(network.as_deref());
                let game = |_| play(table.rules(), table.lookup(), &mut search, &mut random);
                (0..GAMES_A_JOB).flat_map(game).collect::<Vec<_>>()
            });
            rounds.insert(0, examples.concat());
            rounds.truncate(1 + ROUNDS_KEPT);
            let mut examples = rounds.concat();
            let first_rate = (1.0 - round as f32 / ROUNDS as f32) * FIRST_RATE;
            let rate = |step, steps| {
                first_rate * (step as f32 / 100.0).min(1.0) * (1.0 - step as f32 / steps as f32)
            };
            let error = floats.fit(&mut examples, BATCH, rate, &mut Moments::default(), &mut random);
            (self.report)(examples.len(), error * OUTPUT_STONES);
            network = Network::from_bytes(&floats.to_bytes());
        }
        Ok(floats.to_bytes())
    }
}

/// One game's boards with their targets.
fn play(rules: Rules, table: Lookup, search: &mut DepthLimitedSearch, random: &mut Rng) -> Vec<Example> {
    let stones = random.u8(4..=rules.bowls().max(4) as u8 + 1);
    let start = Bowls::from_counts(&vec![stones; rules.bowls()]);
    let (mut board, mut turns) = (Board { mine: start, theirs: start }, Vec::new());
    while board.stones() > table.stones / 2 {
        let depth = if board.stones() <= table.stones { 1 } else { DEPTH };
        let estimate = search.deepen(board, Limits::up_to(depth, table), &Deadline::NEVER, |_| true);
        let strays = turns.len() < 4 || random.f32() < RANDOM_MOVES;
        let bowl =
            random.choice(board.moves().collect::<Vec<_>>()).filter(|_| strays).unwrap_or(estimate.best);
        let (child, gain) = rules.child(board, bowl);
        turns.push((board, estimate, (bowl == estimate.best && !estimate.complete).then_some(gain)));
        board = child;
    }
    let mut later = table.gain(board).unwrap_or(0) as f32;
    let valued = |(board, estimate, followed): (Board, Estimate, Option<Gain>)| {
        let searched = estimate.value as f32 / STONE as f32;
        let outcome =
            followed.map_or(searched, |gain| gain.net as f32 + if gain.passed { -later } else { later });
        later = LAMBDA * outcome + (1.0 - LAMBDA) * searched;
        let (mut example, far_moves) = (Example::EMPTY, random.bool());
        learned::features(rules.bowls(), board, far_moves).for_each(|feature| example.add(feature));
        (example.output, example.target) =
            (learned::output(rules.capture(), far_moves) as u8, later / OUTPUT_STONES);
        example
    };
    turns.into_iter().rev().map(valued).collect()
}
