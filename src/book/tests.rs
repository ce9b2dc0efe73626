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
    assert!(
        books.iter().map(|book| size_of_val(book.values) + size_of_val(book.floors)).sum::<usize>()
            < 2_000_000
    );
}

/// Follows the book of floors against random moves, and proves what is left with a game's memory.
#[test]
fn each_side_of_6_5_and_6_6_is_promised_the_value_and_the_game_can_prove_the_rest() {
    for (capture, values) in [(Capture::Empty, [(5, 12), (6, 2)]), (Capture::Opposite, [(5, 10), (6, 4)])] {
        let (rules, mut random) = (Rules::new(BOWLS, capture), fastrand::Rng::with_seed(3));
        let (book, mut oracle) = (Book::embedded(rules), Oracle::bookless(rules));
        for ((stones, value), mut ours) in
            values.into_iter().flat_map(|it| [(it, true), (it, false)].repeat(2))
        {
            let mut board = Board::of(&Position::start(BOWLS, stones).unwrap());
            let (mut need, mut entries) = (if ours { value } else { -value }, 0);
            loop {
                let bowl = match book.floor(board).filter(|entry| entry.gain >= need) {
                    _ if !ours => random.choice(Vec::from_iter(board.moves())).unwrap(),
                    Some(entry) => entry.best,
                    None => break,
                };
                let (child, gain) = rules.child(board, bowl);
                (need, entries) =
                    if ours { (need - gain.net, entries + 1) } else { (need + gain.net, entries) };
                (board, ours) = (child, ours != gain.passed);
            }
            oracle.limit_nodes(20_000_000);
            assert!(
                entries > 0 && oracle.move_reaching(board, need, &Deadline::NEVER).is_some(),
                "{board:x?}"
            );
        }
    }
}
