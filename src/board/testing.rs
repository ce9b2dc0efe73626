//! Seeded random boards, and a search too plain to be wrong.

use std::ops::RangeInclusive;

use proptest::{
    prelude::*,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};

use super::{Board, Bowl, Bowls, Rules, Width};
use crate::rules::{Capture, Position, Side};

/// Checks a property on the same cases every time, and shrinks a failure.
pub(crate) fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |case| {
        property(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub(crate) fn captures() -> impl Strategy<Value = Capture> {
    prop::sample::select(&Capture::BOTH[..])
}

/// Unfinished boards with their number of bowls. Some have their stones heaped in a few bowls, for laps.
pub(crate) fn boards_of(
    bowls: RangeInclusive<usize>,
    most_stones: u32,
) -> impl Strategy<Value = (usize, Board)> {
    (bowls, 2..=most_stones, any::<u64>()).prop_map(|(bowls, stones, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let places: Vec<usize> = (0..random.usize(2..=40)).map(|_| random.usize(..2 * bowls)).collect();
        let mut counts = vec![0; 2 * bowls];
        counts[random.usize(..bowls)] = 1;
        counts[random.usize(bowls..2 * bowls)] = 1;
        (2..stones).for_each(|_| counts[places[random.usize(..places.len())]] += 1);
        (
            bowls,
            Board {
                mine: Bowls::from_counts(&counts[..bowls]),
                theirs: Bowls::from_counts(&counts[bowls..]),
            },
        )
    })
}

/// The position in which `mover` is to move on this board. The mover's kalah comes first.
pub(crate) fn position_of(bowls: usize, board: Board, kalahs: [u32; 2], mover: Side) -> Position {
    let side = |side: Bowls, kalah| Bowl::all(bowls).map(move |bowl| side.get(bowl)).chain([kalah]);
    let mut counts = Vec::from_iter(side(board.mine, kalahs[0]).chain(side(board.theirs, kalahs[1])));
    counts.rotate_left(mover.index() * (bowls + 1));
    Position::new(&counts, mover).unwrap()
}

/// The mover's gain by alpha-beta with no table of any kind.
pub(crate) fn plain_gain(rules: Rules, board: Board) -> i32 {
    fn best(rules: Rules, board: Board, mut alpha: i32, beta: i32) -> i32 {
        if board.is_over() {
            return 0;
        }
        for (child, gain) in board.moves().rev().map(|bowl| rules.child(board, bowl)) {
            if alpha < beta {
                let window = if gain.passed {
                    (gain.net - beta, gain.net - alpha)
                } else {
                    (alpha - gain.net, beta - gain.net)
                };
                alpha = alpha.max(gain.plus(best(rules, child, window.0, window.1)));
            }
        }
        alpha
    }
    best(rules, board, -1000, 1000)
}
