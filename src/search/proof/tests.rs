use std::time::Duration;

use super::{transpositions::Key, *};
use crate::{
    rules::{
        Board, Bowls, Capture, Position, Rules,
        testing::{boards_of, captures, check, plain_gain},
    },
    system::{
        clock::{Clock, Deadline},
        limits::MIB,
        vector::Level,
    },
    tables::KEY_BITS,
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
            assert_eq!(prover.prove(board, guess, &Deadline::NEVER), Bounds::exactly(gain));
            let (child, first) =
                rules.child(board, prover.move_reaching(board, gain, &Deadline::NEVER).unwrap());
            assert_eq!(first.plus(plain_gain(rules, child)), gain);
            assert_eq!(prover.move_reaching(board, gain + 1, &Deadline::NEVER), None);
        }
    });
}

#[test]
fn threads_and_a_crowded_table_change_no_value() {
    check(30, (boards_of(4..=8, 32), captures()), |((bowls, board), capture)| {
        let rules = Rules::new(bowls, capture);
        let alone = prover(rules, 64 * MIB, 1).prove(board, 0, &Deadline::NEVER);
        assert!(alone.is_exact());
        assert_eq!(prover(rules, MIB, 4).prove(board, 0, &Deadline::NEVER), alone);
    });
}

#[test]
fn a_proof_cut_short_claims_only_what_is_true() {
    let start = Position::start(6, 3).unwrap();
    let mut prover = prover(start.rules(Capture::Empty), 16 * MIB, 1);
    let passed = Deadline::after(Clock::Thread, Some(Duration::ZERO), None);
    assert_eq!(prover.prove(start.board(), 0, &passed), Bounds::widest(start.board()));
    let mut attempts = 0;
    loop {
        prover.node_limit = prover.nodes + 5000;
        let bounds = prover.prove(start.board(), -10, &Deadline::NEVER);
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
    assert_eq!(prover(rules, MIB, 2).prove(board, 0, &Deadline::NEVER), Bounds::exactly(-199));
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
