//! Whether a program with given rules could have played a game.

use kalah::Side;

use super::board::{Board, Rules};
use crate::{game::record::Record, session::Reason};

/// What a program does when it is told of a move from a bowl that it takes for empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnImpossibleMove {
    Quits,
    SowsNothing,
    ReadsAnother,
}

impl OnImpossibleMove {
    pub(crate) const ALL: [OnImpossibleMove; 3] =
        [OnImpossibleMove::Quits, OnImpossibleMove::SowsNothing, OnImpossibleMove::ReadsAnother];
}

/// A game as the program on `side` took part in it.
pub(crate) struct Transcript<'a> {
    pub record: &'a Record,
    pub side: Side,
    /// How the game ended: by the score, or by this program's forfeit.
    pub reason: Reason,
    /// The bowl of its illegal move.
    pub named: Option<usize>,
}

impl Transcript<'_> {
    /// The program writes and reads by its own idea of whose turn it is, while the referee takes its moves in the
    /// order written. So each side's moves are a queue.
    pub(crate) fn fits(&self, rules: Rules, reaction: OnImpossibleMove) -> bool {
        let mut board = Board::from(&self.record.start);
        let (bowls, moves) = (board.bowls_of(self.side), self.record.moves.iter().copied().enumerate());
        let illegal = self.named.map(|bowl| (self.record.moves.len(), bowl));
        let mut written = moves.clone().filter(|(_, bowl)| bowls.contains(bowl)).chain(illegal).peekable();
        let mut told = moves.filter(|(_, bowl)| !bowls.contains(bowl));
        // A program that leaves may print a message first, or wait for the end of its input.
        let endings: &[Reason] = loop {
            if board.is_over {
                break &[Reason::Score, Reason::Crash, Reason::BadOutput, Reason::Silence];
            } else if board.mover == self.side {
                match written.next() {
                    Some((_, bowl)) if !board.is_legal(bowl) => return false,
                    written if written.is_some() && written == illegal => return true,
                    Some((_, bowl)) => _ = board.play(bowl, rules),
                    None => break &[Reason::Score],
                }
            } else {
                match told.next() {
                    // It would have waited for that move while the referee waited for its own.
                    Some((at, _)) if written.peek().is_some_and(|&(own, _)| own < at) => return false,
                    Some((_, bowl)) if board.is_legal(bowl) || reaction == OnImpossibleMove::SowsNothing => {
                        board.play(bowl, rules);
                    }
                    Some(_) if reaction == OnImpossibleMove::ReadsAnother => {}
                    Some(_) => break &[Reason::Score, Reason::Crash, Reason::BadOutput],
                    None => break &[Reason::Score, Reason::Silence],
                }
            }
        };
        written.next().is_none() && endings.contains(&self.reason)
    }

    pub(crate) fn could_be(&self, rules: Rules) -> bool {
        OnImpossibleMove::ALL.into_iter().any(|reaction| self.fits(rules, reaction))
    }

    /// The index of the first move that leaves another board under `rules` than the true one, and that board.
    pub(crate) fn parting(&self, rules: Rules) -> Option<(usize, Board)> {
        let mut truth = Board::from(&self.record.start);
        self.record.moves.iter().enumerate().find_map(|(at, &bowl)| {
            let mut believed = truth;
            believed.play(bowl, rules);
            truth.play(bowl, Rules::sound(self.record.capture));
            (believed != truth).then_some((at, believed))
        })
    }
}
