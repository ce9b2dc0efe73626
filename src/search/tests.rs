use std::{array, cell::Cell};

use super::turn_bound::TurnBound;
use crate::{
    board::{
        Board, Bowls, PACKED_BOWLS, PACKED_STONES, Rules,
        testing::{boards_of, captures, check, plain_gain},
    },
    rules::Capture,
    system::{
        clock::Deadline,
        vector::{Batch, LANES, Level, Portable, Vector, with_vector},
    },
    tables::{Endgame, Index},
};

/// The turn bound as a gain, which every lane must agree on.
fn least_gain(vector: impl Vector, rules: Rules, board: Board) -> i32 {
    let [mine, theirs] = [board.mine, board.theirs].map(|side| Batch::splat(vector, side.0));
    let sure = TurnBound::new(rules).sure_stones(mine, theirs).words;
    assert_eq!(sure, [sure[0]; PACKED_BOWLS]);
    2 * sure[0] as i32 - board.stones() as i32
}

#[test]
fn the_turn_bound_is_never_above_plain_minimax() {
    for (bowls, capture) in (1..=PACKED_BOWLS).flat_map(|bowls| Capture::BOTH.map(|capture| (bowls, capture)))
    {
        let (rules, met) = (Rules::new(bowls, capture), Cell::new(0));
        check(200, boards_of(bowls..=bowls, 11), |(_, board)| {
            let (least, gain) = (least_gain(Portable, rules, board), plain_gain(rules, board));
            assert!(least <= gain && (gain - least) % 2 == 0, "{least} for {gain}: {capture}, {board:x?}");
            met.set(met.get() + u32::from(least == gain));
        });
        assert!(met.get() > 10, "a bound that is never met proves little: {bowls} bowls, {capture}");
    }
}

/// These tables have laps, which boards small enough for plain minimax seldom have.
#[test]
fn the_turn_bound_is_never_above_any_entry_of_an_endgame_table() {
    let widest = Level::widest();
    for (bowls, stones) in [(1, 120), (2, 50), (3, 28), (4, 19), (5, 15), (6, 13), (7, 10), (8, 9)] {
        for rules in Capture::BOTH.map(|capture| Rules::new(bowls, capture)) {
            let table = Endgame::new(rules, stones).unwrap();
            table.grow(stones, widest, 1, &Deadline::NEVER);
            let table = table.lookup();
            let sides: Vec<_> = (0..stones).map(|total| Index::of(bowls).sides(total)).collect();
            for (total, &mine) in
                (1..stones).flat_map(|total| sides[total as usize].iter().map(move |side| (total, side)))
            {
                let others = Vec::from_iter(sides[1..=(stones - total) as usize].iter().flatten().copied());
                for theirs in others.chunks(LANES) {
                    let sure = with_vector!(widest, vector => {
                        let mine = Batch::splat(vector, mine.0);
                        let theirs = mine.with(array::from_fn(|lane| theirs[lane % theirs.len()].0));
                        TurnBound::new(rules).sure_stones(mine, theirs).words
                    });
                    for (&theirs, sure) in theirs.iter().zip(sure) {
                        let board = Board { mine, theirs };
                        assert!(
                            Some(2 * sure as i32 - board.stones() as i32) <= table.gain(board),
                            "{board:x?}"
                        );
                    }
                }
            }
        }
    }
}

/// The bound of a board that we are to move on, or else the least that the other side's turn can leave us.
fn least_gain_for_us(rules: Rules, board: Board, we_move: bool) -> i32 {
    if we_move {
        return least_gain(Portable, rules, board);
    }
    let replies = board.moves().map(|bowl| rules.child(board, bowl));
    replies.map(|(child, gain)| least_gain_for_us(rules, child, gain.passed) - gain.net).min().unwrap_or(0)
}

/// Games are finite, so a bound that some move always keeps against every reply is a true one.
#[test]
fn on_full_boards_a_move_keeps_the_turn_bound_and_every_vector_level_agrees() {
    for most_stones in [30, 70, PACKED_STONES] {
        check(5000, (boards_of(1..=PACKED_BOWLS, most_stones), captures()), |((bowls, board), capture)| {
            let rules = Rules::new(bowls, capture);
            let least = least_gain(Portable, rules, board);
            let mut moves = board.moves().map(|bowl| rules.child(board, bowl));
            let is_kept =
                moves.any(|(child, gain)| gain.net + least_gain_for_us(rules, child, !gain.passed) >= least);
            assert!(is_kept, "{least}: {capture}, {board:x?}");
            for level in Level::available() {
                assert_eq!(with_vector!(level, vector => least_gain(vector, rules, board)), least);
            }
        });
    }
}

#[test]
fn the_turn_bound_counts_extra_turns_and_the_capture_after_them() {
    // Bowl 5 earns a turn, and then bowl 0 lands in bowl 1, opposite nine stones or none.
    let banked = |capture, opposite| {
        let (mine, theirs) =
            (Bowls::from_counts(&[1, 0, 0, 0, 0, 1]), Bowls::from_counts(&[0, 0, 0, 0, opposite, 3]));
        let board = Board { mine, theirs };
        (least_gain(Portable, Rules::new(6, capture), board) + board.stones() as i32) / 2
    };
    assert_eq!(Capture::BOTH.map(|capture| [banked(capture, 9), banked(capture, 0)]), [[11, 2], [11, 1]]);
}
