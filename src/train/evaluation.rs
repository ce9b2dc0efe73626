//! Trains the evaluation on games that the network plays against itself, looking one move ahead.
//!
//! A board's target blends the evaluation of its best move with the targets of the boards that followed
//! (TD(lambda)), down to the endgame table, whose values are exact. Each round plays with the network of the round
//! before.

use std::io;

use fastrand::Rng;

use super::{
    Training,
    fit::{Example, FloatNetwork, Moments},
};
use crate::{
    board::{Board, Bowls, Gain, Rules},
    eval::{
        STONE,
        features::{self, COUNTS, OUTPUT_VALUE, PLACES, TOTALS, UNITS, ValueNetwork},
    },
    search::depth_limited::Expander,
    support::work_queue,
    system::vector::{Level, Vector, with_vector},
    tables::Endgame,
};

const TABLE_MIB: usize = 256;
const ROUNDS: usize = 10_000;
const EXAMPLES_A_ROUND: usize = 32_768;
const ROUNDS_A_REPORT: usize = 1000;
const BATCH: usize = 2048;
const FIRST_RATE: f32 = 0.001;
const WARM_UP_ROUNDS: f32 = 8.0;
const LAMBDA: f32 = 0.6;
/// Searches meet many boards that good play would not. So games start with random moves, have more later, and add
/// noise to the evaluations.
const RANDOM_START: usize = 4;
const RANDOM_SHARE: f32 = 0.1;
const NOISE: i32 = 3 * STONE;
/// Below this many stones a search sees to the end.
const FEWEST_STONES: u32 = 8;

impl Training<'_> {
    /// The weights of the evaluation for a board of this many bowls, under each capture rule.
    ///
    /// # Errors
    /// If the engine does not take so many bowls, or there is no memory for the tables.
    pub fn evaluation(&self, bowls: usize) -> io::Result<Vec<u8>> {
        let tables = self.tables(bowls, TABLE_MIB)?;
        Ok(work_queue::map(&tables, self.threads, |table| self.value_network(table)).concat())
    }

    fn value_network(&self, table: &Endgame) -> Vec<u8> {
        let mut random = Rng::with_seed(self.seed);
        let mut floats = FloatNetwork::<UNITS>::random(&[COUNTS; PLACES], &[TOTALS; 2], &mut random);
        let (rounds, mut moments, mut examples) = (self.scaled(ROUNDS), Moments::default(), Vec::new());
        for round in 0..rounds {
            let network = ValueNetwork::from_bytes(&floats.to_bytes()).expect("weights of its own shape");
            examples.clear();
            with_vector!(Level::widest(), vector => vector.enter(#[inline(always)] || {
                let expander = Expander::new(vector, table.rules(), &network, Some(table.lookup()));
                while examples.len() < EXAMPLES_A_ROUND {
                    learn(play(table.rules(), &expander, &mut random), &mut examples);
                }
            }));
            let warm_up = ((round + 1) as f32 / WARM_UP_ROUNDS).min(1.0);
            let rate = FIRST_RATE * warm_up * (1.0 - round as f32 / rounds as f32);
            let error = floats.fit(&mut examples, BATCH, |_, _| rate, &mut moments, &mut random);
            if (rounds - 1 - round).is_multiple_of(ROUNDS_A_REPORT) {
                (self.report)(examples.len(), error * (OUTPUT_VALUE / STONE) as f32);
            }
        }
        floats.to_bytes()
    }
}

/// A move of a game.
struct Step {
    /// The evaluation of the best move, which may not be this one.
    best: i32,
    gain: Gain,
    is_best: bool,
    /// The board after it, and its evaluation.
    example: Example,
    evaluation: i32,
}

#[inline(always)]
fn play(rules: Rules, expander: &Expander<impl Vector>, random: &mut Rng) -> Vec<Step> {
    let stones = random.u8(4..=rules.bowls().max(4) as u8 + 1);
    let start = Bowls::from_counts(&vec![stones; rules.bowls()]);
    let (mut board, mut steps) = (Board { mine: start, theirs: start }, Vec::with_capacity(128));
    while board.stones() > FEWEST_STONES {
        let children = expander.play_all(board);
        let strays = steps.len() < RANDOM_START || random.f32() < RANDOM_SHARE;
        let noise = if strays { 1000 * STONE } else { NOISE };
        let (mut best, mut chosen) = (i32::MIN, None);
        for bowl in board.moves() {
            let child = expander.child(&children, bowl);
            let score = child.worth() + random.i32(0..=noise);
            best = best.max(child.worth());
            if chosen.is_none_or(|(highest, _)| score > highest) {
                chosen = Some((score, child));
            }
        }
        let Some((_, child)) = chosen else { break };
        let mut example = Example::EMPTY;
        features::of(rules.bowls(), child.board).for_each(|feature| example.add(feature));
        let (output, error_output) = features::outputs(child.board.stones());
        (example.output, example.error_output) = (output as u8, Some(error_output as u8));
        let is_best = child.worth() == best;
        steps.push(Step { best, gain: child.gain, is_best, example, evaluation: child.evaluation });
        board = child.board;
        if board.mine == Bowls::EMPTY || board.theirs == Bowls::EMPTY {
            break;
        }
    }
    steps
}

/// Gives the board after each move its target, from the last one back.
#[inline(always)]
fn learn(steps: Vec<Step>, examples: &mut Vec<Example>) {
    let mut later = None;
    for Step { best, gain, is_best, mut example, evaluation } in steps.into_iter().rev() {
        let target = later.unwrap_or(evaluation as f32);
        if later.is_some() {
            example.target = target / OUTPUT_VALUE as f32;
            examples.push(example);
        }
        let surprise = if is_best { target - evaluation as f32 } else { 0.0 };
        later = Some(best as f32 + LAMBDA * if gain.passed { -surprise } else { surprise });
    }
}
