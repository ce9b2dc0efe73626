use super::{
    testing::{boards_of, captures, check, position_of},
    *,
};
use crate::{
    rules::{Capture, MAX_BOWLS, MAX_STONES, Side},
    system::vector::{Level, with_vector},
};

#[test]
fn the_packed_board_plays_as_the_plain_rules_do() {
    let cases = (boards_of(1..=PACKED_BOWLS, PACKED_STONES), captures(), 0..u64::MAX);
    check(600, cases, |((bowls, board), capture, seed)| {
        play_alike(position_of(bowls, board, [0, 0], Side::BOTH[seed as usize % 2]), board, capture, seed);
    });
}

/// Plays a random game on both.
fn play_alike(mut position: Position, mut board: Board<impl Width>, capture: Capture, seed: u64) {
    let (rules, mut random) = (Rules::new(position.bowls(), capture), fastrand::Rng::with_seed(seed));
    loop {
        assert_eq!((Board::wide(&position), board.is_over()), (board.widened(), position.is_over()));
        let places = Vec::from_iter(board.moves().map(|bowl| bowl.place(&position)));
        assert_eq!(places, position.legal_moves());
        assert!((0..40).filter_map(|place| Bowl::at(&position, place)).eq(board.moves()));
        let Some(place) = random.choice(places) else { break };
        let next = position.play(place, capture).unwrap();
        let (child, gain) = rules.child(board, Bowl::at(&position, place).unwrap());
        assert_eq!(gain.net, next.margin(position.mover()) - position.lead());
        assert_eq!(gain.passed, next.mover() != position.mover());
        (position, board) = (next, child);
    }
}

#[test]
fn the_wide_board_plays_as_the_plain_rules_do() {
    check(200, (1..=MAX_BOWLS, 1..=MAX_STONES, captures(), 0..u64::MAX), |(bowls, stones, capture, seed)| {
        let start = Position::start(bowls, (stones / 2 / bowls as u32).max(1)).unwrap();
        play_alike(start, Board::wide(&start), capture, seed);
    });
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
