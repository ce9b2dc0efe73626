//! Estimates of what the mover will still gain, kept up to date by the deltas of each move.

pub(crate) mod features;
mod handmade;
pub(crate) mod learned;
pub(crate) mod network;

pub(crate) use handmade::Handmade;
pub(crate) use learned::Learned;
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::{
    board::{Board, Delta, Observer, Width},
    rules::ParseError,
    system::vector::Vector,
};

/// Estimates are in sixteenths of a stone.
pub(crate) const STONE: i32 = 16;

/// How a depth-limited search evaluates the boards at its horizon.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase", parse_err_ty = ParseError, parse_err_fn = ParseError::unknown::<Evaluation>)]
#[non_exhaustive]
pub enum Evaluation {
    /// A network, on the boards that have one; `Handmade` on the rest.
    #[default]
    Learned,
    /// The kalahs, the stones on each side and the moves that each side has.
    Handmade,
    /// The kalahs alone.
    Difference,
}

impl Evaluation {
    /// Every variant, in order.
    pub const ALL: &[Evaluation] = <Evaluation as VariantArray>::VARIANTS;
}

pub(crate) trait Evaluator: Copy {
    /// What the mover is expected to gain from here on, beyond the kalahs, with this many stones in play.
    fn evaluate(&self, vector: impl Vector, stones: u32) -> i32;
}

/// Expects nothing, which leaves the kalah difference.
#[derive(Clone, Copy)]
pub(crate) struct Difference;

impl<W: Width> Observer<W> for Difference {
    #[inline(always)]
    fn observe(&mut self, _: Delta<W>, _: Board<W>, _: Board<W>) {}
}

impl Evaluator for Difference {
    #[inline(always)]
    fn evaluate(&self, _: impl Vector, _: u32) -> i32 {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        board::{
            Board, Rules,
            testing::{boards_of, captures, check},
        },
        system::vector::{Level, Portable, with_vector},
    };

    #[test]
    fn updated_values_are_those_computed_afresh() {
        check(
            400,
            (boards_of(1..=8, 240), captures(), 0..u64::MAX),
            |((bowls, mut board), capture, seed)| {
                let (rules, mut random) = (Rules::new(bowls, capture), fastrand::Rng::with_seed(seed));
                let network = learned::embedded(Rules::new(bowls.max(6), capture)).unwrap();
                let mut evaluators = (Handmade::of(board), Learned::of(network, board));
                while let Some(bowl) = random.choice(board.moves().collect::<Vec<_>>()) {
                    board = rules.play(board, bowl, &mut evaluators);
                    assert_eq!(evaluators.0, Handmade::of(board));
                    let afresh = Learned::of(network, board).evaluate(Portable, board.stones());
                    for level in Level::available() {
                        assert_eq!(
                            with_vector!(level, vector => evaluators.1.evaluate(vector, board.stones())),
                            afresh
                        );
                    }
                }
            },
        );
    }

    #[test]
    fn the_handmade_evaluation_counts_a_quarter_for_a_stone_and_a_half_for_a_move() {
        let board = Board::of(&"1 0 5 9 0 2 0 0 MIN".parse().unwrap());
        assert_eq!(Handmade::of(board).evaluate(Portable, 8), 3 * STONE / 2);
    }

    #[test]
    fn the_network_is_nearer_the_truth_than_the_other_evaluations() {
        let mut errors = [0; 3];
        for row in include_str!("../../tests/data/solved.tsv").lines().skip(1) {
            let row: Vec<&str> = row.split('\t').collect();
            let position: crate::Position = row[1].parse().unwrap();
            let (board, rules) =
                (Board::of(&position), Rules::new(position.bowls(), row[0].parse().unwrap()));
            let gain = STONE * (row[2].parse::<i32>().unwrap() - position.lead());
            let learned = Learned::of(learned::embedded(rules).unwrap(), board);
            let values = [
                learned.evaluate(Portable, board.stones()),
                Handmade::of(board).evaluate(Portable, board.stones()),
                Difference.evaluate(Portable, board.stones()),
            ];
            errors.iter_mut().zip(values).for_each(|(error, evaluate)| *error += (evaluate - gain).abs());
        }
        assert!(errors.is_sorted(), "{errors:?}");
    }
}
