use super::{opening::LEAST_STONES, *};
use crate::{
    board::{Board, Rules},
    rules::{Capture, Position},
    search::proof::Bounds,
    system::clock::Deadline,
};

/// The boards on which a side that follows the book moves, against random moves, until the book ends.
fn followed(rules: Rules, random: &mut fastrand::Rng) -> Vec<Board> {
    let (mut board, mut ours, mut boards) =
        (Board::of(&Position::start(6, 4).unwrap()), random.bool(), Vec::new());
    while board.stones() >= LEAST_STONES {
        let bowl = match ours {
            true => {
                Book::embedded(rules).find(board).expect("the book has an answer to every opponent").best
            }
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
        for board in random.choose_multiple(boards, 12) {
            let entry = Book::embedded(rules).find(board).unwrap();
            assert_eq!(oracle.prove(board, &Deadline::NEVER), Bounds::exactly(entry.gain));
            assert_eq!(oracle.move_reaches(board, entry.best, entry.gain, &Deadline::NEVER), Some(true));
        }
    }
}

#[test]
fn the_books_are_small() {
    let books = Capture::BOTH.map(|capture| Book::embedded(Rules::new(BOWLS, capture)));
    assert!(books.iter().map(|book| size_of_val(book.values) + size_of_val(book.floors)).sum::<usize>() < 2_000_000);
}
