use super::{
    belief::{Belief, Ties},
    fixed_depth::{Habit, Imitator},
    *,
};
use crate::{
    rules::{
        Board, Capture, Position, Rules,
        testing::{boards_of, captures, check},
    },
    system::clock::Deadline,
};

fn minimax(rules: Rules, board: Board, bowl: usize, habit: Habit) -> i32 {
    let (child, gain) = rules.child(board, bowl);
    let deeper = Habit { depth: habit.depth - 1, ..habit };
    let searched =
        child.moves().filter(|_| deeper.depth > 0).map(|bowl| minimax(rules, child, bowl, deeper)).max();
    let rest = searched
        .unwrap_or(i32::from(habit.side_weight) * (child.mine.total() as i32 - child.theirs.total() as i32));
    4 * gain.net + if gain.passed { -rest } else { rest }
}

#[test]
fn imitation_finds_every_move_that_ties_for_best() {
    check(120, (boards_of(2..=6, 48), captures(), 0..=3u8), |((bowls, board), capture, side_weight)| {
        let rules = Rules::new(bowls, capture);
        let mut imitator = Imitator::new(rules);
        for habit in [5, 1, 7, 2, 6].map(|depth| Habit { depth, side_weight }) {
            let values: Vec<_> =
                board.moves().map(|bowl| (bowl, minimax(rules, board, bowl, habit))).collect();
            let best = values.iter().map(|&(_, value)| value).max().unwrap();
            let ties = values.iter().filter(|&&(_, value)| value == best).map(|&(bowl, _)| 1 << bowl).sum();
            assert_eq!(imitator.best_moves(board, habit, &Deadline::NEVER), Some(ties), "{habit:?}");
        }
    });
}

#[test]
fn the_belief_finds_a_member_of_its_family() {
    let (rules, habit) = (Rules::new(6, Capture::Empty), Habit { depth: 5, side_weight: 1 });
    let (mut belief, mut imitator) = (Belief::prior(), Imitator::new(rules));
    belief.0.retain(|(model, _)| model.habit.is_none_or(|habit| habit.depth <= 8));
    let mut board = Position::start(6, 6).unwrap().board();
    while board.stones() > 20 {
        let mut ask = |habit| imitator.best_moves(board, habit, &Deadline::NEVER);
        let bowl = ask(habit).unwrap().trailing_zeros() as usize;
        let losses = std::array::from_fn(|bowl| if board.mine.get(bowl) > 0 { 0.0 } else { f32::INFINITY });
        let predictions: Vec<_> = belief
            .0
            .iter()
            .map(|(model, _)| model.chances(&losses, model.habit.and_then(&mut ask)))
            .collect();
        belief.update(&predictions, bowl);
        board = rules.child(board, bowl).0;
    }
    let (likeliest, _) = belief.0.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!((likeliest.habit, likeliest.ties), (Some(habit), Ties::Farthest));
}

#[test]
fn a_promise_stakes_gifts_but_never_a_won_game() {
    let mut lost = Promise::new(-10, Some(4));
    assert_eq!([-10, -2, 0, 6, 2].map(|value| lost.least(value)), [-14, -14, -14, 1, 1]);
    let mut won = Promise::new(10, None);
    assert_eq!([10, 24].map(|value| won.least(value)), [10, 10]);
    assert_eq!(Promise::new(10, Some(u32::MAX)).least(10), 1);
    assert_eq!(Promise::new(0, None).least(0), 0);
}
