//! A player as students write one, for the referee to mark with: alpha-beta to a fixed depth, and nothing more.

use fastrand::Rng;

use super::{
    fixed_depth::{FixedDepthModel, ModelSearch},
    model::Ties,
};
use crate::{
    board::{Bowl, Rules, WideBoard},
    system::clock::Deadline,
};

/// What a stone on its own side may be worth, where one in the kalah is worth four.
const SIDE_WEIGHTS: std::ops::RangeInclusive<u8> = 0..=3;
const TIES: [Ties; 4] = [Ties::NearestKalah, Ties::NearestKalah, Ties::Farthest, Ties::Random];
const TABLE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) struct Student {
    model: FixedDepthModel,
    ties: Ties,
}

impl Student {
    /// Its evaluation and its way to break ties follow from the seed.
    pub(crate) fn drawn(depth: u8, seed: u64) -> Student {
        // One seed must not give every depth the same habits.
        let mut random = Rng::with_seed(seed ^ u64::from(depth) << 56);
        let model = FixedDepthModel { depth, side_weight: random.u8(SIDE_WEIGHTS) };
        Student { model, ties: TIES[random.usize(..TIES.len())] }
    }

    /// Its move on a board that is not over. None if the deadline passed.
    pub(crate) fn choose(
        self,
        rules: Rules,
        board: WideBoard,
        random: &mut Rng,
        deadline: &Deadline,
    ) -> Option<Bowl> {
        let mut search = ModelSearch::new(rules);
        search.transpositions.grow(TABLE_BYTES);
        let chosen = self.ties.among(match rules.packed(board) {
            Some(board) => search.best(board, self.model, deadline)?,
            None => search.best(board, self.model, deadline)?,
        });
        random.choice(board.moves().filter(|bowl| chosen >> bowl.index() & 1 == 1).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{
        board::testing::{boards_of, captures, check},
        opponent::tests::minimax,
    };

    #[test]
    fn a_student_plays_a_best_move_of_its_minimax_and_breaks_ties_its_own_way() {
        let cases = (boards_of(2..=8, 60), captures(), 1..=5u8, 0..u64::MAX);
        check(200, cases, |((bowls, board), capture, depth, seed)| {
            let (rules, student) = (Rules::new(bowls, capture), Student::drawn(depth, seed));
            let value = |bowl| minimax(rules, board, bowl, student.model);
            let most = board.moves().map(value).max();
            let best: Vec<Bowl> = board.moves().filter(|&bowl| Some(value(bowl)) == most).collect();
            let allowed = match student.ties {
                Ties::NearestKalah => &best[best.len() - 1..],
                Ties::Farthest => &best[..1],
                Ties::Random => &best,
            };
            let chosen = student.choose(rules, board.widened(), &mut Rng::with_seed(seed), &Deadline::NEVER);
            assert!(allowed.contains(&chosen.unwrap()), "{chosen:?} for {allowed:?}");
        });
    }

    #[test]
    fn seeds_give_every_evaluation_with_every_way_to_break_ties() {
        let students = (0..200).map(|seed| Student::drawn(4, seed));
        let habits: HashSet<_> = students.map(|student| (student.model, student.ties as u8)).collect();
        assert_eq!(habits.len(), 4 * 3);
    }
}
