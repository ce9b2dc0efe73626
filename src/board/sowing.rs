//! Turns a move into deltas. On the narrow board each sowing is worked out once, so playing one adds a pair of words.

use std::sync::OnceLock;

use super::{Board, Bowl, Bowls, Delta, Gain, Observer, PACKED_BOWLS, PACKED_STONES, WideBowls, Width};
use crate::rules::{Capture, Position};

/// Where the stones lifted from one bowl go.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Sowing<W = Bowls> {
    pub mine: W,
    pub theirs: W,
    /// Whether the last stone falls in a bowl of the mover's, which is then `landing`.
    pub(super) ends_at_home: bool,
    pub(super) landing: Bowl,
    pub(super) opposite: Bowl,
    pub banked: u16,
    pub extra_turn: bool,
}

type Sowings = [[Sowing; 256]; PACKED_BOWLS];

impl<W: Width> Sowing<W> {
    /// The mover's bowl that holds the last stone and nothing else, if there is one.
    #[inline(always)]
    pub(crate) fn lone_landing(&self, mine_after: W) -> Option<Bowl> {
        (self.ends_at_home & (mine_after.get(self.landing) == 1)).then_some(self.landing)
    }
}

/// A board size and a capture rule: all that it takes to play a move on a [`Board`].
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// Those of the narrow board, by bowl and stones.
    sowings: &'static [[Sowing; 256]],
    bowls: usize,
    capture: Capture,
}

impl Rules {
    pub(crate) fn new(bowls: usize, capture: Capture) -> Rules {
        static SOWINGS: [OnceLock<Box<Sowings>>; PACKED_BOWLS] = [const { OnceLock::new() }; PACKED_BOWLS];
        let rules = Rules { sowings: &[], bowls, capture };
        let sowings = SOWINGS.get(bowls - 1).map(|cell| cell.get_or_init(|| rules.narrow_sowings()));
        Rules { sowings: sowings.map_or(&[], |sowings| &sowings[..]), ..rules }
    }

    fn narrow_sowings(self) -> Box<Sowings> {
        // Every program pays for this as it starts, so it is built in place.
        let mut sowings = vec![[Sowing::default(); 256]; PACKED_BOWLS];
        for (bowl, row) in Bowl::all(self.bowls).zip(&mut sowings) {
            for (stones, sowing) in (0..).zip(row) {
                let Sowing { mine, theirs, ends_at_home, landing, opposite, banked, extra_turn } =
                    WideBowls::sowing(self, bowl, stones);
                let (mine, theirs) = (mine.narrowed(), theirs.narrowed());
                *sowing = Sowing { mine, theirs, ends_at_home, landing, opposite, banked, extra_turn };
            }
        }
        sowings.try_into().ok().expect("a row for each bowl")
    }

    #[inline(always)]
    pub(crate) fn bowls(self) -> usize {
        self.bowls
    }

    #[inline(always)]
    pub(crate) fn capture(self) -> Capture {
        self.capture
    }

    /// The narrow form of a board, if it has one.
    #[inline(always)]
    pub(crate) fn packed<W: Width>(self, board: Board<W>) -> Option<Board> {
        let fits = W::BOWLS == PACKED_BOWLS || self.bowls <= PACKED_BOWLS && board.stones() <= PACKED_STONES;
        fits.then(|| board.narrowed())
    }

    #[inline(always)]
    pub(crate) fn sowing(self, bowl: Bowl, stones: u32) -> Sowing {
        self.sowings[bowl.index()][usize::from(stones as u8)]
    }

    /// Plays the mover's non-empty `bowl`, one delta at a time.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn play<W: Width>(
        self,
        mut board: Board<W>,
        bowl: Bowl,
        observer: &mut impl Observer<W>,
    ) -> Board<W> {
        let stones = board.mine.get(bowl);
        debug_assert!(stones > 0 && bowl.index() < self.bowls, "not a legal move");
        let sowing = W::sowing(self, bowl, stones);
        board.apply(Delta::Lift { bowl, stones }, observer);
        let banked = u32::from(sowing.banked);
        board.apply(Delta::Sow { mine: sowing.mine, theirs: sowing.theirs, banked }, observer);
        let (bowl, opposite) = (sowing.landing, sowing.opposite);
        let taken = board.theirs.get(opposite);
        let captures =
            sowing.lone_landing(board.mine).is_some() & ((taken > 0) | (self.capture == Capture::Empty));
        board.apply_if(captures, Delta::Capture { bowl, opposite, taken }, observer);
        if board.is_over() {
            std::hint::cold_path();
            board.apply(Delta::Sweep { mine: board.mine, theirs: board.theirs }, observer);
        }
        board.apply_if(!sowing.extra_turn, Delta::Pass, observer);
        board
    }

    /// Plays a move and reports what it gained.
    #[inline(always)]
    pub(crate) fn child<W: Width>(self, board: Board<W>, bowl: Bowl) -> (Board<W>, Gain) {
        let mut gain = Gain::default();
        (self.play(board, bowl, &mut gain), gain)
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        (self.bowls, self.capture) == (other.bowls, other.capture)
    }
}

/// The number of sequences of exactly `depth` moves. An extra turn is a move of its own.
///
/// ```
/// assert_eq!(kalah::perft(&kalah::Position::start(6, 4)?, kalah::Capture::Empty, 2), 35);
/// # Ok::<(), kalah::PositionError>(())
/// ```
pub fn perft(position: &Position, capture: Capture, depth: u32) -> u64 {
    let (rules, board) = (Rules::new(position.bowls(), capture), Board::wide(position));
    rules.packed(board).map_or_else(|| sequences(rules, board, depth), |board| sequences(rules, board, depth))
}

fn sequences(rules: Rules, board: Board<impl Width>, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => board.moves().count() as u64,
        _ => board.moves().map(|bowl| sequences(rules, rules.child(board, bowl).0, depth - 1)).sum(),
    }
}
