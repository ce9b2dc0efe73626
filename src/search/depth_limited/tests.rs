use super::*;
use crate::{
    board::{
        Board, Bowl, Bowls, Gain, Rules,
        testing::{boards_of, captures, check, plain_gain},
    },
    eval::{Evaluation, Evaluator, Learned, STONE, learned},
    rules::{Capture, Position},
    system::{
        clock::Deadline,
        vector::{Level, Portable, with_vector},
    },
};

fn search(rules: Rules, algorithm: Algorithm, evaluation: Evaluation) -> DepthLimitedSearch {
    DepthLimitedSearch::new(rules, algorithm, evaluation, Level::widest(), 1 << 20)
}

fn to_depth(search: &mut DepthLimitedSearch, board: Board, depth: u32) -> Estimate {
    search.deepen(board, Limits::exactly(depth), &Deadline::NEVER, |_| true)
}

#[test]
fn all_algorithms_give_one_value_whatever_they_searched_before() {
    check(150, (boards_of(2..=8, 60), captures(), 1..=6u32), |((bowls, board), capture, depth)| {
        let rules = Rules::new(bowls, capture);
        for &evaluation in Evaluation::ALL {
            let value = to_depth(&mut search(rules, Algorithm::Minimax, evaluation), board, depth).value;
            for &algorithm in &Algorithm::ALL[1..] {
                let mut search = search(rules, algorithm, evaluation);
                to_depth(&mut search, board, depth + 3);
                assert_eq!(to_depth(&mut search, board, depth).value, value, "{algorithm}, {evaluation}");
            }
        }
    });
}

#[test]
fn minimax_plays_each_line_once_for_each_depth() {
    let start = Board::of(&Position::start(6, 4).unwrap());
    for &evaluation in Evaluation::ALL {
        let mut search = search(Rules::new(6, Capture::Empty), Algorithm::Minimax, evaluation);
        to_depth(&mut search, start, 5);
        // There are 6, 35, 185, 942 and 4,685 lines of one to five moves.
        assert_eq!(search.nodes, 7294, "{evaluation}");
    }
}

#[test]
fn a_board_is_worth_its_best_move() {
    check(150, (boards_of(2..=8, 60), captures(), 1..=6u32), |((bowls, board), capture, depth)| {
        for &evaluation in Evaluation::ALL {
            let mut search = search(Rules::new(bowls, capture), Algorithm::Negascout, evaluation);
            let worth = |bowl| search.after(board, bowl, Limits::exactly(depth), &Deadline::NEVER).value;
            let best = board.moves().map(worth).max();
            assert_eq!(best, Some(to_depth(&mut search, board, depth).value), "{evaluation}");
        }
    });
}

#[test]
fn the_kalah_difference_at_a_depth_is_that_of_plain_minimax() {
    fn minimax(rules: Rules, board: Board, bowl: Bowl, depth: u32) -> i32 {
        let (child, gain) = rules.child(board, bowl);
        gain.plus(
            child
                .moves()
                .filter(|_| depth > 1)
                .map(|bowl| minimax(rules, child, bowl, depth - 1))
                .max()
                .unwrap_or(0),
        )
    }
    check(200, (boards_of(1..=8, 60), captures(), 1..=6u32), |((bowls, board), capture, depth)| {
        let rules = Rules::new(bowls, capture);
        let value = board.moves().map(|bowl| minimax(rules, board, bowl, depth)).max().unwrap();
        for &algorithm in Algorithm::ALL {
            let estimate = to_depth(&mut search(rules, algorithm, Evaluation::Difference), board, depth);
            assert_eq!(
                (estimate.value, minimax(rules, board, estimate.best, depth)),
                (STONE * value, value),
                "{algorithm}"
            );
        }
    });
}

#[test]
fn a_search_that_claims_the_end_of_the_game_has_the_true_value() {
    check(200, (boards_of(1..=6, 11), captures()), |((bowls, board), capture)| {
        let rules = Rules::new(bowls, capture);
        for &algorithm in &Algorithm::ALL[1..] {
            let estimate = to_depth(&mut search(rules, algorithm, Evaluation::Learned), board, MAX_DEPTH);
            assert_eq!(
                (estimate.complete, estimate.value),
                (true, STONE * plain_gain(rules, board)),
                "{algorithm}"
            );
        }
    });
}

#[test]
fn moves_played_all_at_once_get_the_evaluations_that_deltas_give() {
    check(400, (boards_of(6..=8, 240), captures()), |((bowls, board), capture)| {
        let rules = Rules::new(bowls, capture);
        let network = learned::embedded(rules).unwrap();
        for (bowl, level) in
            board.moves().flat_map(|bowl| Level::available().into_iter().map(move |level| (bowl, level)))
        {
            let child = with_vector!(level, vector => {
                let expander = Bowls::expander(vector, rules, network, None);
                expander.child(&expander.play_all(board), bowl)
            });
            let mut observers = (Gain::default(), Learned::of(network, board));
            let after = rules.play(board, bowl, &mut observers);
            if after.is_over() {
                assert_eq!((child.worth(), child.lower), (STONE * observers.0.net, child.upper));
            } else {
                let evaluation =
                    observers.1.evaluate(Portable, after.stones()).clamp(child.lower, child.upper);
                assert_eq!((child.board, child.worth()), (after, observers.0.scaled(STONE).plus(evaluation)));
            }
        }
    });
}

#[test]
fn a_selective_search_on_any_threads_claims_the_end_only_with_the_true_value() {
    check(120, (boards_of(6..=8, 11), captures(), 1..=3usize), |((bowls, board), capture, threads)| {
        let rules = Rules::new(bowls, capture);
        let gain = plain_gain(rules, board);
        for &algorithm in &Algorithm::ALL[1..] {
            let mut search = search(rules, algorithm, Evaluation::Learned).on_threads(threads);
            let estimate =
                search.deepen(board, Limits::selective(MAX_DEPTH, None), &Deadline::NEVER, |_| true);
            assert_eq!((estimate.complete, estimate.value), (true, STONE * gain), "{algorithm}");
            let (child, first) = rules.child(board, estimate.best);
            assert_eq!(first.plus(plain_gain(rules, child)), gain, "{algorithm}");
        }
    });
}
