use super::{Board, Capture, Position, Rules};

/// The number of sequences of exactly `depth` moves. An extra turn is a move of its own.
///
/// ```
/// assert_eq!(kalah::perft(&kalah::Position::start(6, 4)?, kalah::Capture::Empty, 2), 35);
/// # Ok::<(), kalah::PositionError>(())
/// ```
pub fn perft(position: &Position, capture: Capture, depth: u32) -> u64 {
    sequences(position.rules(capture), position.board(), depth)
}

fn sequences(rules: Rules, board: Board, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => board.moves().count() as u64,
        _ => board.moves().map(|bowl| sequences(rules, rules.child(board, bowl).0, depth - 1)).sum(),
    }
}
