use std::{collections::HashSet, time::Duration};

use super::*;
use crate::{
    board::{
        Board, Rules,
        testing::{boards_of, captures, check, plain_gain},
    },
    rules::Capture,
    system::{
        clock::{Clock, Deadline},
        vector::Level,
    },
};

fn boards(index: &'static Index, most_stones: u32) -> impl Iterator<Item = Board> {
    let totals = (0..=most_stones).flat_map(|stones| (0..=stones).map(move |mine| (mine, stones - mine)));
    totals.flat_map(move |(mine, theirs)| {
        let theirs = index.sides(theirs);
        index
            .sides(mine)
            .into_iter()
            .flat_map(move |mine| theirs.clone().into_iter().map(move |theirs| Board { mine, theirs }))
    })
}

fn built(rules: Rules, stones: u32, vector: Level, threads: usize) -> Endgame {
    let table = Endgame::new(rules, stones).unwrap();
    assert!(table.grow(stones, vector, threads, &Deadline::NEVER));
    table
}

#[test]
fn no_two_boards_share_a_number() {
    for (bowls, stones) in [(1, 240), (3, 14), (6, 7), (7, 6), (8, 5)] {
        let (index, mut seen) = (Index::of(bowls), HashSet::new());
        for board in boards(index, stones) {
            let number = index.number(board);
            assert!(
                index.level(board.stones()).contains(&(number as usize)) && seen.insert(number),
                "{board:?}"
            );
        }
    }
}

/// Games are finite, so the one table that agrees with its own best moves everywhere is the true one.
#[test]
fn every_entry_is_the_best_of_its_moves() {
    for (bowls, stones) in [(1, 120), (2, 50), (3, 24), (4, 16), (5, 13), (6, 11), (7, 9), (8, 8)] {
        for capture in Capture::BOTH {
            let rules = Rules::new(bowls, capture);
            let table = built(rules, stones, Level::widest(), 1);
            let table = table.lookup();
            for board in boards(table.index, stones).filter(|board| !board.is_over()) {
                let children = board.moves().map(|bowl| rules.child(board, bowl));
                let best = children.map(|(child, gain)| gain.plus(table.gain(child).unwrap())).max();
                assert_eq!(table.gain(board), best, "{bowls} bowls, {capture}: {board:x?}");
            }
        }
    }
}

#[test]
fn vector_levels_threads_and_interruptions_give_one_table() {
    for capture in Capture::BOTH {
        let rules = Rules::new(6, capture);
        let reference = built(rules, 13, Level::available()[0], 1);
        for vector in Level::available() {
            assert!(built(rules, 13, vector, 3).lookup().entries == reference.lookup().entries, "{vector:?}");
        }
        let interrupted = Endgame::new(rules, 13).unwrap();
        assert!(!interrupted.grow(
            13,
            Level::widest(),
            1,
            &Deadline::after(Clock::Thread, Some(Duration::ZERO), None)
        ));
        assert!(interrupted.lookup().stones < 13);
        interrupted.grow(13, Level::widest(), 1, &Deadline::NEVER);
        assert!(interrupted.lookup().entries == reference.lookup().entries);
    }
}

#[test]
fn entries_are_those_of_a_plain_search() {
    check(300, (boards_of(1..=8, 8), captures()), |((bowls, board), capture)| {
        let rules = Rules::new(bowls, capture);
        let table = built(rules, board.stones(), Level::widest(), 1);
        assert_eq!(table.lookup().gain(board), Some(plain_gain(rules, board)));
    });
}
