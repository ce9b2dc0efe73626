use super::*;
use crate::{
    rules::{
        Rules,
        testing::{boards_of, captures, check},
    },
    system::vector::{Level, Portable, with_vector},
};

#[test]
fn updated_values_are_those_computed_afresh() {
    check(400, (boards_of(1..=8, 240), captures(), 0..u64::MAX), |((bowls, mut board), capture, seed)| {
        let (rules, mut random) = (Rules::new(bowls, capture), fastrand::Rng::with_seed(seed));
        let network = learned::embedded(Rules::new(bowls.max(6), capture)).unwrap();
        let mut evaluators = (Handmade::of(board), Learned::of(network, rules, board));
        while let Some(bowl) = random.choice(board.moves().collect::<Vec<_>>()) {
            board = rules.play(board, bowl, &mut evaluators);
            assert_eq!(evaluators.0, Handmade::of(board));
            let afresh = Learned::of(network, rules, board).evaluate(Portable, board.stones());
            for level in Level::available() {
                assert_eq!(
                    with_vector!(level, vector => evaluators.1.evaluate(vector, board.stones())),
                    afresh
                );
            }
        }
    });
}

#[test]
fn the_network_is_nearer_the_truth_than_the_other_evaluations() {
    let mut errors = [0; 3];
    for row in include_str!("../../tests/data/solved.tsv").lines().skip(1) {
        let row: Vec<&str> = row.split('\t').collect();
        let position: crate::Position = row[1].parse().unwrap();
        let (board, rules) = (position.board(), position.rules(row[0].parse().unwrap()));
        let gain = STONE * (row[2].parse::<i32>().unwrap() - position.lead());
        let learned = Learned::of(learned::embedded(rules).unwrap(), rules, board);
        let values = [
            learned.evaluate(Portable, board.stones()),
            Handmade::of(board).evaluate(Portable, board.stones()),
            Difference.evaluate(Portable, board.stones()),
        ];
        errors.iter_mut().zip(values).for_each(|(error, evaluate)| *error += (evaluate - gain).abs());
    }
    assert!(errors.is_sorted(), "{errors:?}");
}
