use std::time::Duration;

use super::{
    transpositions::{Key, ProofTranspositions},
    *,
};
use crate::{
    board::{
        Board, Bowls, PACKED_BOWLS, Rules,
        testing::{boards_of, captures, check, plain_gain},
    },
    rules::{Capture, Position},
    system::{
        clock::{Clock, Deadline},
        memory::MIB,
        vector::{Level, Portable, with_vector},
    },
    tables::{Endgame, KEY_BITS},
};

fn prover(rules: Rules, memory: usize, threads: usize) -> Prover {
    Prover::new(rules, Resources { memory, threads, vector: Level::widest() }, None).unwrap()
}

#[test]
fn proofs_with_tables_agree_with_a_search_without() {
    check(300, (boards_of(1..=8, 13), captures(), -20..20), |((bowls, board), capture, guess)| {
        let rules = Rules::new(bowls, capture);
        let gain = plain_gain(rules, board);
        for memory in [0, 4 * MIB] {
            let mut prover = prover(rules, memory, 1);
            assert_eq!(prover.prove(board, guess, WHOLE, &Deadline::NEVER), Bounds::exactly(gain));
            let (child, first) =
                rules.child(board, prover.move_reaching(board, gain, &Deadline::NEVER).unwrap());
            assert_eq!(first.plus(plain_gain(rules, child)), gain);
            assert_eq!(prover.move_reaching(board, gain + 1, &Deadline::NEVER), None);
        }
    });
}

#[test]
fn the_moves_that_a_node_decides_at_once_are_decided_as_by_plain_minimax() {
    for (bowls, capture) in (1..=PACKED_BOWLS).flat_map(|bowls| Capture::BOTH.map(|capture| (bowls, capture)))
    {
        let rules = Rules::new(bowls, capture);
        let table = Endgame::new(rules, 5).unwrap();
        table.grow(5, Level::widest(), 1, &Deadline::NEVER);
        check(100, (boards_of(bowls..=bowls, 11), 0..=5u32), |((_, board), table_stones)| {
            let expander =
                Expander::new(Portable, rules, table.lookup().up_to(table_stones), order::embedded(bowls));
            let gains = Vec::from_iter(board.moves().map(|bowl| {
                let (child, gain) = rules.child(board, bowl);
                (bowl, gain.plus(plain_gain(rules, child)))
            }));
            for need in 1..=board.stones() {
                let (goal, mut children) =
                    (Goal { board, need, stones: board.stones() }, Children::default());
                let found =
                    expander.expand(Claim { goal, mover_wins: true }, &mut children, |_| false, |_| ());
                for &(bowl, gain) in
                    gains.iter().filter(|&&(bowl, _)| found.is_none_or(|found| found == bowl))
                {
                    let mut succeeds = found.is_some();
                    if !succeeds && children.open.clone().any(|open| open == bowl) {
                        let child = children.goal(bowl);
                        assert_eq!(Goal::new(child.board, child.gain()), Some(child));
                        succeeds = children.succeeds(bowl, plain_gain(rules, child.board) >= child.gain());
                    }
                    assert_eq!(succeeds, gain >= goal.gain(), "{capture}, {goal:x?}, {bowl:?}");
                }
            }
        });
    }
}

#[test]
fn every_vector_level_gives_the_same_sizes_however_full_the_board() {
    check(
        2000,
        (boards_of(1..=PACKED_BOWLS, 240), captures(), 0..240u32),
        |((bowls, board), capture, need)| {
            let (rules, stones) = (Rules::new(bowls, capture), board.stones());
            let claim =
                Claim { goal: Goal { board, need: 1 + need % stones, stones }, mover_wins: need % 3 > 0 };
            let table = Endgame::new(rules, 0).unwrap();
            let sizes = Vec::from_iter(Level::available().into_iter().map(|level| {
                let mut children = Children::default();
                with_vector!(level, vector => {
                    let expander = Expander::new(vector, rules, table.lookup(), order::embedded(bowls));
                    (expander.expand(claim, &mut children, |_| true, |_| ()), children.sizes)
                })
            }));
            assert!(sizes.iter().all(|of_level| *of_level == sizes[0]), "{sizes:?}");
        },
    );
}

#[test]
fn threads_and_a_crowded_table_change_no_value() {
    check(30, (boards_of(4..=8, 32), captures()), |((bowls, board), capture)| {
        let rules = Rules::new(bowls, capture);
        let alone = prover(rules, 64 * MIB, 1).prove(board, 0, WHOLE, &Deadline::NEVER);
        assert!(alone.is_exact());
        assert_eq!(prover(rules, MIB, 4).prove(board, 0, WHOLE, &Deadline::NEVER), alone);
    });
}

#[test]
fn a_proof_cut_short_claims_only_what_is_true() {
    let start = Position::start(6, 3).unwrap();
    let mut prover = prover(Rules::new(start.bowls(), Capture::Empty), 16 * MIB, 1);
    let passed = Deadline::after(Clock::Thread, Some(Duration::ZERO), None);
    assert_eq!(prover.prove(Board::of(&start), 0, WHOLE, &passed), Bounds::widest(Board::of(&start)));
    let mut attempts = 0;
    loop {
        prover.node_limit = prover.nodes + 5000;
        let bounds = prover.prove(Board::of(&start), -10, WHOLE, &Deadline::NEVER);
        assert!(bounds.lower <= 2 && 2 <= bounds.upper, "{bounds:?}");
        attempts += 1;
        if bounds.is_exact() {
            break;
        }
    }
    assert!(attempts > 3);
}

#[test]
fn a_board_too_big_for_a_key_is_still_proven() {
    let rules = Rules::new(8, Capture::Empty);
    let board =
        Board { mine: Bowls::from_counts(&[0, 0, 0, 0, 0, 0, 0, 1]), theirs: Bowls::from_counts(&[25; 8]) };
    assert_eq!(prover(rules, MIB, 2).prove(board, 0, WHOLE, &Deadline::NEVER), Bounds::exactly(-199));
}

#[test]
fn numbers_that_differ_in_any_one_bit_never_share_a_result() {
    let (table, number, stones) = (ProofTranspositions::new(0).unwrap(), 0x0012_3456_789a_bcde, 10);
    table.store(Key::of(number), stones, Bounds::exactly(4), 1);
    let table = table.resized(4 * MIB, || false).unwrap();
    assert_eq!(table.bounds(Key::of(number), stones), Bounds::exactly(4));
    for bit in 0..KEY_BITS {
        assert_eq!(table.bounds(Key::of(number ^ 1 << bit), stones), Bounds { lower: -10, upper: 10 });
    }
}
