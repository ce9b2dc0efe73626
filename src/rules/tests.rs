use super::{
    testing::{boards_of, captures, check},
    *,
};
use crate::system::vector::{Level, with_vector};

/// A move played one stone at a time, straight from the rules' words.
fn naive_move(counts: &[u32], mover: Side, bowl: usize, capture: Capture) -> (Vec<u32>, Side) {
    let (mut counts, half) = (counts.to_vec(), counts.len() / 2);
    let bowls = |side: Side| side.index() * half..side.index() * half + half - 1;
    let (kalah, mut at) = (bowls(mover).end, bowl);
    for _ in 0..std::mem::take(&mut counts[bowl]) {
        at = (at + 1) % (2 * half);
        if at == bowls(mover.other()).end {
            at = (at + 1) % (2 * half);
        }
        counts[at] += 1;
    }
    if bowls(mover).contains(&at) && counts[at] == 1 {
        let opposite = 2 * half - 2 - at;
        if counts[opposite] > 0 || capture == Capture::Empty {
            counts[kalah] += std::mem::take(&mut counts[at]) + std::mem::take(&mut counts[opposite]);
        }
    }
    if Side::BOTH.iter().any(|&side| counts[bowls(side)].iter().all(|&count| count == 0)) {
        for (side, bowl) in Side::BOTH.into_iter().flat_map(|side| bowls(side).map(move |bowl| (side, bowl)))
        {
            counts[bowls(side).end] += std::mem::take(&mut counts[bowl]);
        }
    }
    (counts, if at == kalah { mover } else { mover.other() })
}

#[test]
fn deltas_agree_with_one_stone_at_a_time() {
    check(600, (boards_of(1..=8, MAX_STONES), captures(), 0..u64::MAX), |((bowls, board), capture, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let side = |side: Bowls| Bowl::all(bowls).map(move |bowl| side.get(bowl)).chain([0]);
        let counts: Vec<u32> = side(board.mine).chain(side(board.theirs)).collect();
        let mut position = Position::new(&counts, Side::BOTH[random.usize(..2)]).unwrap();
        while let Some(bowl) = random.choice(position.legal_moves()) {
            let next = position.play(bowl, capture).unwrap();
            assert_eq!(
                (next.counts(), next.mover()),
                naive_move(&position.counts(), position.mover(), bowl, capture)
            );

            let (_, gain) = position.rules(capture).child(position.board(), position.own_bowl(bowl).unwrap());
            assert_eq!(gain.net, next.margin(position.mover()) - position.lead());
            assert_eq!(gain.passed, next.mover() != position.mover());

            let steps = position.steps(bowl, capture).unwrap();
            let Change::Sow { places } = &steps[1].change else { panic!("a lift is followed by a sowing") };
            let mut sown = steps[0].counts.clone();
            places.iter().for_each(|&place| sown[place] += 1);
            assert_eq!(sown, steps[1].counts);
            assert!(steps.last().is_some_and(|last| last.counts == next.counts() && last.margin == next.margin(Side::Min)));

            assert_eq!(next.to_string().parse(), Ok(next));
            position = next;
        }
    });
}

#[test]
fn every_corner_of_the_rules() {
    let rows: Vec<Vec<&str>> = include_str!("../../tests/data/moves.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    assert_eq!(rows.len(), 32);
    for row in rows {
        let after = row[2]
            .parse::<Position>()
            .unwrap()
            .play(row[3].parse().unwrap(), row[1].parse().unwrap())
            .unwrap();
        let text = after.to_string();
        let text = if after.is_over() { format!("{} OVER", text.rsplit_once(' ').unwrap().0) } else { text };
        assert_eq!(text, row[4], "{}", row[0]);
    }
}

#[test]
fn illegal_moves_say_why() {
    let position: Position = "0 4 0 4 4 0 MIN".parse().unwrap();
    let fault = |bowl| position.play(bowl, Capture::Empty).unwrap_err().to_string();
    let expected =
        ["bowl 0 is empty", "2 is a kalah", "bowl 3 is MAX's", "5 is a kalah", "there is no bowl 6"];
    assert_eq!([0, 2, 3, 5, 6].map(fault), expected);
}

#[test]
fn a_position_with_an_empty_side_is_swept() {
    let position: Position = "0,0,3; 4,1,2; max".parse().unwrap();
    assert_eq!((position.is_over(), position.counts()), (true, vec![0, 0, 3, 0, 0, 7]));
    assert_eq!(position.play(3, Capture::Empty), Err(IllegalMove::GameOver));
}

#[test]
fn boards_past_the_limits_are_refused() {
    assert_eq!(Position::start(9, 1), Err(PositionError::Bowls(9)));
    assert_eq!(Position::start(6, 21), Err(PositionError::TooManyStones(252)));
    assert_eq!(Position::start(8, u32::MAX), Err(PositionError::TooManyStones(16 * u64::from(u32::MAX))));
    assert_eq!("1 2 3 MIN".parse::<Position>(), Err(PositionError::Counts(3)));
    assert_eq!(Position::start(1, 120).map(|start| start.stones()), Ok(240));
}

#[test]
fn moves_played_together_are_those_played_one_by_one_on_every_vector_level() {
    for most_stones in [20, 70, MAX_STONES] {
        check(3000, (boards_of(1..=MAX_BOWLS, most_stones), captures()), |((bowls, board), capture)| {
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
