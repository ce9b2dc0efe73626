//! Turns a move into deltas. Each sowing is worked out once, so playing one adds a pair of words.

use std::sync::OnceLock;

use super::{Board, Bowl, Bowls, Delta, Gain, Observer, PACKED_BOWLS, check_size};
use crate::rules::{Capture, Position};

/// Where the stones lifted from one bowl go.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Sowing {
    pub mine: Bowls,
    pub theirs: Bowls,
    /// Covers the mover's bowl that takes the last stone; zero if that lands elsewhere.
    landing_mask: u64,
    landing: Bowl,
    opposite: Bowl,
    pub banked: u8,
    pub extra_turn: bool,
}

type Sowings = [[Sowing; 256]; PACKED_BOWLS];

impl Sowing {
    fn new(bowls: usize, from: usize, stones: usize) -> Sowing {
        let lap = 2 * bowls + 1;
        let mut sowing = Sowing::default();
        for place in 0..lap {
            let distance = (place + lap - from - 1) % lap;
            let dropped = ((stones + lap - 1 - distance) / lap) as u32;
            match place.checked_sub(bowls) {
                None => sowing.mine = sowing.mine + Bowls::only(Bowl::new(place), dropped),
                Some(0) => sowing.banked = dropped as u8,
                Some(past) => sowing.theirs = sowing.theirs + Bowls::only(Bowl::new(past - 1), dropped),
            }
        }
        let last = (from + stones) % lap;
        sowing.extra_turn = last == bowls;
        if last < bowls {
            let last = Bowl::new(last);
            (sowing.landing, sowing.opposite) = (last, last.opposite(bowls));
            sowing.landing_mask = Bowls::only(last, 0xff).0;
        }
        sowing
    }
}

/// A board size and a capture rule: all that it takes to play a move on a [`Board`].
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    sowings: &'static Sowings,
    bowls: usize,
    capture: Capture,
}

impl Rules {
    pub(crate) fn new(bowls: usize, capture: Capture) -> Rules {
        static SOWINGS: [OnceLock<Box<Sowings>>; PACKED_BOWLS] = [const { OnceLock::new() }; PACKED_BOWLS];
        let sowings = SOWINGS[bowls - 1].get_or_init(|| {
            // Every program pays for this as it starts, so it is built in place, and from whole laps.
            let mut sowings = vec![[Sowing::default(); 256]; PACKED_BOWLS];
            let lap = 2 * bowls + 1;
            let whole = Sowing::new(bowls, 0, lap);
            for (from, row) in sowings.iter_mut().enumerate().take(bowls) {
                for stones in 0..row.len() {
                    row[stones] = match stones.checked_sub(lap).map(|fewer| row[fewer]) {
                        None => Sowing::new(bowls, from, stones),
                        Some(less) => Sowing {
                            mine: less.mine + whole.mine,
                            theirs: less.theirs + whole.theirs,
                            banked: less.banked + 1,
                            ..less
                        },
                    };
                }
            }
            sowings.try_into().ok().expect("a row for each bowl")
        });
        Rules { sowings, bowls, capture }
    }

    #[inline(always)]
    pub(crate) fn bowls(self) -> usize {
        self.bowls
    }

    #[inline(always)]
    pub(crate) fn capture(self) -> Capture {
        self.capture
    }

    #[inline(always)]
    pub(crate) fn sowing(self, bowl: Bowl, stones: u32) -> &'static Sowing {
        &self.sowings[bowl][usize::from(stones as u8)]
    }

    /// The mover's bowl that holds the last stone of `sowing` and nothing else, if there is one.
    #[inline(always)]
    pub(crate) fn lone_landing(sowing: &Sowing, mine_after: Bowls) -> Option<Bowl> {
        let landing = sowing.landing;
        (mine_after.0 & sowing.landing_mask == Bowls::only(landing, 1).0).then_some(landing)
    }

    /// Plays the mover's non-empty `bowl`, one delta at a time.
    #[inline(always)]
    pub(crate) fn play(self, mut board: Board, bowl: Bowl, observer: &mut impl Observer) -> Board {
        let stones = board.mine.get(bowl);
        debug_assert!(stones > 0 && bowl.index() < self.bowls, "not a legal move");
        let sowing = self.sowing(bowl, stones);
        board.apply(Delta::Lift { bowl, stones }, observer);
        let banked = u32::from(sowing.banked);
        board.apply(Delta::Sow { mine: sowing.mine, theirs: sowing.theirs, banked }, observer);
        let (bowl, opposite) = (sowing.landing, sowing.opposite);
        let taken = board.theirs.get(opposite);
        let captures = Rules::lone_landing(sowing, board.mine).is_some()
            & ((taken > 0) | (self.capture == Capture::Empty));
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
    pub(crate) fn child(self, board: Board, bowl: Bowl) -> (Board, Gain) {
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
    if check_size(position).is_ok() {
        return sequences(Rules::new(position.bowls(), capture), Board::of(position), depth);
    }
    let Some(rest) = depth.checked_sub(1) else { return 1 };
    let children = position.bowls_of(position.mover()).flat_map(|bowl| position.play(bowl, capture));
    children.map(|child| perft(&child, capture, rest)).sum()
}

fn sequences(rules: Rules, board: Board, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => board.moves().count() as u64,
        _ => board.moves().map(|bowl| sequences(rules, rules.child(board, bowl).0, depth - 1)).sum(),
    }
}
