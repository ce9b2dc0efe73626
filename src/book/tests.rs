use super::{file::LEAST_STONES, *};
use crate::{
    rules::{Board, Capture, Position, Rules},
    search::proof::Bounds,
    system::{clock::Deadline, limits::MIB},
};

/// The boards on which a side that follows the book moves, against random moves, until the book ends.
fn followed(rules: Rules, random: &mut fastrand::Rng) -> Vec<Board> {
    let (mut board, mut ours, mut boards) =
        (Position::start(6, 4).unwrap().board(), random.bool(), Vec::new());
    while board.stones() >= LEAST_STONES {
        let bowl = match ours {
            true => Book::embedded(rules).find(board).expect("the book has an answer to every opponent").best,
            false => random.choice(board.moves().collect::<Vec<_>>()).unwrap(),
        };
        boards.extend(ours.then_some(board));
        let (child, gain) = rules.child(board, bowl);
        (board, ours) = (child, ours != gain.passed);
    }
    boards
}

#[test]
fn a_sample_of_the_book_is_proven_again() {
    for rules in Capture::BOTH.map(|capture| Rules::new(BOWLS, capture)) {
        let (mut oracle, mut random) = (Oracle::bookless(rules), fastrand::Rng::with_seed(7));
        let mut boards: Vec<Board> = (0..500).flat_map(|_| followed(rules, &mut random)).collect();
        boards.sort();
        boards.dedup();
        for board in random.choose_multiple(boards, 25) {
            let entry = Book::embedded(rules).find(board).unwrap();
            assert_eq!(oracle.prove(board, &Deadline::NEVER), Bounds::exactly(entry.gain));
            assert_eq!(oracle.move_reaches(board, entry.best, entry.gain, &Deadline::NEVER), Some(true));
        }
    }
}

#[test]
fn the_books_are_small() {
    let bytes = Capture::BOTH.map(|capture| size_of_val(Book::embedded(Rules::new(BOWLS, capture)).0));
    assert!(bytes.iter().sum::<usize>() < 2 * MIB);
}
