use std::{cell::Cell, time::Duration};

use super::{
    belief::{Belief, Ties},
    fixed_depth::{Habit, Imitator},
    *,
};
use crate::{
    book::Oracle,
    rules::{
        Board, Capture, Position, Rules,
        testing::{boards_of, captures, check},
    },
    system::{
        clock::{Clock, Deadline},
        limits::MIB,
    },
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

#[test]
fn against_a_shallow_opponent_it_stakes_stones_but_only_those_allowed() {
    let stakes = Cell::new(0);
    check(
        60,
        (boards_of(6..=6, 20), captures(), 0..=6u32, -12..=4),
        |((bowls, board), capture, risk, lead)| {
            let rules = Rules::new(bowls, capture);
            let (mut oracle, mut cunning) = (Oracle::bookless(rules), Cunning::new(rules, MIB, Some(risk)));
            cunning.belief.0.retain(|(model, _)| model.habit == Some(Habit { depth: 1, side_weight: 0 }));
            cunning.belief.0.iter_mut().for_each(|(_, weight)| *weight *= 100.0);
            cunning.most_nodes = 20_000;
            let ample = Deadline::after(Clock::Thread, Some(Duration::from_secs(5)), None);
            let gain = oracle.prove(board, &Deadline::NEVER).lower;
            if let Some(bowl) =
                cunning.choose(&mut oracle, board, (lead, gain), &mut fastrand::Rng::with_seed(0), &ample)
            {
                let kept = oracle.prove_after(board, bowl, &Deadline::NEVER).lower;
                assert!(kept >= gain - risk as i32 && (lead + gain <= 0 || lead + kept > 0));
                stakes.set(stakes.get() + usize::from(kept < gain));
            }
        },
    );
    assert!(stakes.get() > 0);
}

#[test]
fn prepared_moves_have_their_true_values() {
    for capture in Capture::BOTH {
        let after = |position: Position, bowl| position.play(bowl, capture).unwrap();
        let position = after(after(Position::start(6, 4).unwrap(), 2), 5);
        let (rules, board) = (position.rules(capture), position.board());
        let (moves, mut oracle) =
            (prepared::find(rules, board, position.lead(), i32::MIN), Oracle::bookless(rules));
        let worst = moves.iter().min_by_key(|candidate| candidate.sure_gain).unwrap();
        assert_eq!(oracle.prove_after(board, worst.bowl, &Deadline::NEVER).lower, worst.sure_gain);
    }
}
