//! Trains the order of proofs: a network that estimates how many nodes the proof of a claim takes.
//!
//! No proof is made. A walk goes down one line of it, on which the winner takes the move that seems smallest and
//! the loser draws its moves by their sizes. Each node learns from the estimates for its children, corrected by
//! what the rest of the walk found (TD(lambda)). Each round walks with the network of the round before.

use std::io;

use fastrand::Rng;

use super::{
    Training,
    fit::{Example, FloatNetwork, Moments},
};
use crate::{
    board::{Board, Bowl, Bowls, PACKED_BOWLS, PACKED_STONES},
    search::proof::{
        Children, Claim, Expander, Goal,
        order::{self, BIT, Inputs, OUTPUT_SIZE, OrderNetwork, Size, UNITS, nodes_of},
    },
    support::work_queue,
    system::vector::{Level, Vector, with_vector},
    tables::Endgame,
};

const TABLE_MIB: usize = 2800;
const ROUNDS: usize = 6000;
const JOBS_A_ROUND: usize = 8;
const EXAMPLES_A_JOB: usize = 8192;
const ROUNDS_A_REPORT: usize = 200;
const BATCH: usize = 2048;
const FIRST_RATE: f32 = 0.002;
const WARM_UP_ROUNDS: f32 = 8.0;
const LAMBDA: f32 = 0.75;
/// How often the winner tries another move, since those estimates have to be right too.
const EXPLORATION: f32 = 0.2;
/// The most stones above the table at the start of a walk, times the bowls: 46 stones on six bowls.
const MOST_HEIGHT: u32 = 276;
/// How often a walk ends at a claim that seems false, which has little to teach.
const GIVING_UP: f32 = 0.3;

impl Training<'_> {
    /// The weights of the order for a board of this many bowls.
    ///
    /// # Errors
    /// If the board has more than 8 bowls, or there is no memory for the tables.
    pub fn order(&self, bowls: usize) -> io::Result<Vec<u8>> {
        if !(1..=PACKED_BOWLS).contains(&bowls) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("proofs are ordered on 1 to {PACKED_BOWLS} bowls, not {bowls}"),
            ));
        }
        let tables = self.tables(bowls, TABLE_MIB)?;
        let (mut random, (features, outputs)) = (Rng::with_seed(self.seed), order::scales());
        let mut floats = FloatNetwork::<UNITS>::random(&features, &outputs, &mut random);
        let (rounds, mut moments) = (self.scaled(ROUNDS), Moments::default());
        for round in 0..rounds {
            let network = OrderNetwork::from_bytes(&floats.to_bytes(), order::FEATURES)
                .expect("weights of its own shape");
            let jobs = Vec::from_iter((0..JOBS_A_ROUND).map(|job| (&tables[job % 2], random.u64(..))));
            let work = |&(table, seed): &_| examples(table, &network, &mut Rng::with_seed(seed));
            let mut examples = work_queue::map(&jobs, self.threads, work).concat();
            let warm_up = ((round + 1) as f32 / WARM_UP_ROUNDS).min(1.0);
            let rate = FIRST_RATE * warm_up * (1.0 - round as f32 / rounds as f32);
            let error = floats.fit(&mut examples, BATCH, |_, _| rate, &mut moments, &mut random);
            if (rounds - 1 - round).is_multiple_of(ROUNDS_A_REPORT) {
                (self.report)(examples.len(), error * (OUTPUT_SIZE / BIT) as f32);
            }
        }
        Ok(floats.to_bytes())
    }
}

fn examples(table: &Endgame, network: &OrderNetwork, random: &mut Rng) -> Vec<Example> {
    let mut examples = Vec::with_capacity(2 * EXAMPLES_A_JOB);
    let (most, whole) = (table.capacity(), table.lookup());
    while examples.len() < EXAMPLES_A_JOB {
        // The order has to suit tables of any size, and big ones most.
        let least = if random.u32(..10) == 0 { 0 } else { most / 2 };
        let endgame = whole.up_to(random.u32(least..=most));
        with_vector!(Level::widest(), vector => vector.enter(#[inline(always)] || {
            let expander = Expander::new(vector, table.rules(), endgame, network);
            learn(walk(&expander, random_claim(&expander, random), random), &mut examples);
        }));
    }
    examples
}

/// A few random moves from an uneven start, so that no usual start is trained on. Most claims are true, but not
/// by much.
fn random_claim(expander: &Expander<impl Vector>, random: &mut Rng) -> Claim {
    const WORTH_OF_THE_MOVE: i32 = 4;
    let (rules, table_stones) = (expander.rules, expander.endgame.stones);
    let bowls = rules.bowls();
    loop {
        let stones = (table_stones + random.u32(8..=MOST_HEIGHT / bowls as u32)).min(PACKED_STONES) as usize;
        let mut counts = [[(stones / (3 * bowls)) as u8; PACKED_BOWLS]; 2];
        for _ in 2 * bowls * usize::from(counts[0][0])..stones {
            counts[random.usize(..2)][random.usize(..bowls)] += 1;
        }
        let [mine, theirs] = counts.map(|counts| Bowls::from_counts(&counts[..bowls]));
        let mut board = Board { mine, theirs };
        for _ in 0..random.usize(..8) {
            if let Some(bowl) = random.choice(board.moves().collect::<Vec<_>>()) {
                board = rules.child(board, bowl).0;
            }
        }
        let (mover_wins, slack) = (random.bool(), 2 * random.i32(-2..=6));
        let gain = board.stones() as i32 % 2 + WORTH_OF_THE_MOVE + if mover_wins { -slack } else { slack };
        if let Some(goal) =
            Goal::new(board, gain).filter(|goal| goal.stones > table_stones && !board.is_over())
        {
            return Claim { goal, mover_wins };
        }
    }
}

/// A move of a walk.
struct Step {
    /// The node's size by the estimates for its children.
    size: Size,
    ceiling: Size,
    /// None where the walk ends.
    next: Option<Child>,
}

struct Child {
    example: Example,
    estimate: Size,
    /// The share of an error in the estimate that falls on the parent.
    share: f32,
}

#[inline(always)]
fn walk(expander: &Expander<impl Vector>, mut claim: Claim, random: &mut Rng) -> Vec<Step> {
    let mut steps = Vec::with_capacity(64);
    loop {
        let (ceiling, mover_wins) = (expander.ceiling(claim.goal), claim.mover_wins);
        let (mut children, mut inputs) = (Children::default(), None);
        let found = expander.expand(claim, &mut children, |_| true, |seen| inputs = Some(seen.clone()));
        if found.is_some() {
            steps.push(Step { size: if mover_wins { 0 } else { ceiling }, ceiling, next: None });
            return steps;
        }
        let size = children.backed_up(mover_wins).min(ceiling + 4 * BIT);
        let goes_on = size < ceiling - 2 * BIT || random.f32() >= GIVING_UP;
        let Some((bowl, inputs)) = next_move(&children, mover_wins, random).zip(inputs).filter(|_| goes_on)
        else {
            steps.push(Step { size, ceiling, next: None });
            return steps;
        };
        let explores = mover_wins && Some(bowl) != children.smallest();
        let share = if explores { 0.0 } else { 1.0 - nodes_of(-size) };
        let next = Child { example: example(&inputs, bowl), estimate: children.sizes[bowl], share };
        steps.push(Step { size, ceiling, next: Some(next) });
        claim = children.claim(bowl, mover_wins);
    }
}

/// The loser's moves are drawn as the proof's nodes lie. The winner explores the moves that are nearly the smallest.
#[inline(always)]
fn next_move(children: &Children, mover_wins: bool, random: &mut Rng) -> Option<Bowl> {
    let smallest = children.smallest()?;
    let other = if !mover_wins {
        let nodes = |bowl: Bowl| nodes_of(children.sizes[bowl]);
        let mut left = random.f32() * children.open.map(nodes).sum::<f32>();
        children.open.clone().find(|&bowl| {
            left -= nodes(bowl);
            left < 0.0
        })
    } else if random.f32() < EXPLORATION {
        let others = children.open.filter(|&bowl| bowl != smallest);
        others.min_by_key(|&bowl| children.sizes[bowl] + random.i32(0..3 * BIT))
    } else {
        None
    };
    Some(other.unwrap_or(smallest))
}

#[inline(always)]
fn example(inputs: &Inputs, bowl: Bowl) -> Example {
    let (mut example, (first, output)) = (Example::EMPTY, inputs.rows(bowl));
    inputs.features(bowl, |feature| example.add(first + feature));
    example.output = output as u8;
    example
}

/// Gives each node of a walk but the first its target, from the last one back.
#[inline(always)]
fn learn(steps: Vec<Step>, examples: &mut Vec<Example>) {
    let mut target = 0.0;
    for Step { size, ceiling, next } in steps.into_iter().rev() {
        let mut correction = 0.0;
        if let Some(Child { mut example, estimate, share }) = next {
            (example.target, correction) = (target / OUTPUT_SIZE as f32, share * (target - estimate as f32));
            examples.push(example);
        }
        target = (size as f32 + LAMBDA * correction).clamp(0.0, ceiling as f32);
    }
}
