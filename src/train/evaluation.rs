//! Trains the evaluation on games that the network plays against itself, looking one move ahead.
//!
//! A board's target blends the evaluation of its best move with the targets of the boards that followed
//! (TD(lambda)), down to the endgame table or the end of the game, where values are exact. Each round plays with the network of the round
//! before.

use std::io;

use fastrand::Rng;

use super::{
    Training,
    fit::{Example, FloatNetwork, Moments},
};
use crate::{
    board::{Board, Bowl, Bowls, Gain, PACKED_BOWLS, Rules, WideBowls, Width},
    eval::{
        STONE,
        features::{OUTPUT_VALUE, Shape, TOTALS, UNITS, ValueNetwork},
    },
    rules::{Capture, Position},
    search::depth_limited::{Expand, Expandable},
    support::work_queue,
    system::vector::{Level, Vector, with_vector},
    tables::Lookup,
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
/// Below this many stones a search with an endgame table sees to the end.
const FEWEST_STONES: u32 = 8;

impl Training<'_> {
    /// The weights of the evaluation for a board of this many bowls, under each capture rule.
    ///
    /// # Errors
    /// If no board has so many bowls, or there is no memory for the tables.
    pub fn evaluation(&self, bowls: usize) -> io::Result<Vec<u8>> {
        Position::start(bowls, 1).map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        let tables = (bowls <= PACKED_BOWLS).then(|| self.tables(bowls, TABLE_MIB)).transpose()?;
        let of_rule = |&capture: &Capture| match (Rules::new(bowls, capture), &tables) {
            (rules, Some(tables)) => {
                self.value_network::<Bowls>(rules, Some(tables[capture as usize].lookup()))
            }
            (rules, None) => self.value_network::<WideBowls>(rules, None),
        };
        Ok(work_queue::map(&Capture::BOTH, self.threads, of_rule).concat())
    }

    fn value_network<W: Expandable>(&self, rules: Rules, table: Option<Lookup>) -> Vec<u8> {
        let mut random = Rng::with_seed(self.seed);
        let mut floats =
            FloatNetwork::<UNITS>::random(&Shape::new(rules.bowls()).scales(), &[TOTALS; 2], &mut random);
        let (rounds, mut moments, mut examples) = (self.scaled(ROUNDS), Moments::default(), Vec::new());
        for round in 0..rounds {
            let network = ValueNetwork::from_bytes(&floats.to_bytes(), rules.bowls())
                .expect("weights of its own shape");
            examples.clear();
            with_vector!(Level::widest(), vector => vector.enter(#[inline(always)] || {
                let expander = W::expander(vector, rules, &network, table);
                while examples.len() < EXAMPLES_A_ROUND {
                    learn(play(rules, &expander, table.map_or(0, |_| FEWEST_STONES), &mut random), &mut examples);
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
fn play<E: Expand>(rules: Rules, expander: &E, fewest_stones: u32, random: &mut Rng) -> Vec<Step> {
    let (shape, bowls) = (Shape::new(rules.bowls()), rules.bowls() as u8);
    let stones = random.u8(bowls.max(8) - 4..=bowls.max(4) + 1).into();
    let start =
        Bowl::all(rules.bowls()).fold(E::Width::default(), |side, bowl| side + E::Width::only(bowl, stones));
    let (mut board, mut steps) = (Board { mine: start, theirs: start }, Vec::with_capacity(128));
    while board.stones() > fewest_stones {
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
        shape.features(child.board, |feature| example.add(feature));
        let (output, error_output) = shape.outputs(child.board.stones());
        (example.output, example.error_output) = (output as u8, Some(error_output as u8));
        let is_best = child.worth() == best;
        steps.push(Step { best, gain: child.gain, is_best, example, evaluation: child.evaluation });
        board = child.board;
        if board.is_over() {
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
