use super::{
    testing::{boards_of, captures, check, position_of},
    *,
};
use crate::{
    rules::{Capture, Side},
    system::vector::{Level, with_vector},
};

#[test]
fn the_packed_board_plays_as_the_plain_rules_do() {
    let cases = (boards_of(1..=PACKED_BOWLS, PACKED_STONES), captures(), 0..u64::MAX);
    check(600, cases, |((bowls, mut board), capture, seed)| {
        let (rules, mut random) = (Rules::new(bowls, capture), fastrand::Rng::with_seed(seed));
        let mut position = position_of(bowls, board, [0, 0], Side::BOTH[random.usize(..2)]);
        loop {
            assert_eq!((Board::of(&position), board.is_over()), (board, position.is_over()));
            let places = Vec::from_iter(board.moves().map(|bowl| bowl.place(&position)));
            assert_eq!(places, position.legal_moves());
            assert!((0..20).filter_map(|place| Bowl::at(&position, place)).eq(board.moves()));
            let Some(place) = random.choice(places) else { break };
            let next = position.play(place, capture).unwrap();
            let (child, gain) = rules.child(board, Bowl::at(&position, place).unwrap());
            assert_eq!(gain.net, next.margin(position.mover()) - position.lead());
            assert_eq!(gain.passed, next.mover() != position.mover());
            (position, board) = (next, child);
        }
    });
}

/// Stones in a kalah change no move, and enough of them make a board too big to pack.
#[test]
fn perft_counts_alike_on_a_board_too_big_to_pack() {
    let position = "4 4 4 4 4 4 500 4 4 4 4 4 4 0 MIN".parse().unwrap();
    assert_eq!(
        [0, 1, 2, 3, 6].map(|depth| perft(&position, Capture::Opposite, depth)),
        [1, 6, 35, 185, 23233]
    );
}

#[test]
fn moves_played_together_are_those_played_one_by_one_on_every_vector_level() {
    for most_stones in [20, 70, PACKED_STONES] {
        check(3000, (boards_of(1..=PACKED_BOWLS, most_stones), captures()), |((bowls, board), capture)| {
            let rules = Rules::new(bowls, capture);
            for level in Level::available() {
                let (mine, theirs, extra_turn, legal) = with_vector!(level, vector => {
                    let sown = Sower::new(rules).sow_all(vector, board);
                    (sown.mine.words, sown.theirs.words, sown.extra_turn.words, sown.legal)
                });
                assert_eq!(legal, board.moves().map(|bowl| 1 << bowl.index()).sum::<u8>());
                for bowl in board.moves() {
                    let sown = Board { mine: Bowls(mine[bowl]), theirs: Bowls(theirs[bowl]) };
                    let (child, gain) = rules.child(board, bowl);
                    let mut net = (board.stones() - sown.stones()) as i32;
                    if sown.is_over() {
                        net += sown.mine.total() as i32 - sown.theirs.total() as i32;
                    } else {
                        assert_eq!(if gain.passed { sown.flipped() } else { sown }, child);
                    }
                    assert_eq!((net, sown.is_over()), (gain.net, child.is_over()));
                    assert_eq!(extra_turn[bowl], if gain.passed { 0 } else { u64::MAX });
                }
            }
        });
    }
}
