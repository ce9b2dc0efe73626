use std::ops::Range;

use super::{
    Board, Bowl, Bowls, Capture, Delta, IllegalMove, MAX_BOWLS, MAX_STONES, Observer, PositionError, Rules,
    Side,
};

/// The stones in every bowl and kalah, and the side to move.
///
/// With `m` bowls a side, MIN has places `0..m` and kalah `m`; MAX has the next `m` and kalah `2m + 1`.
/// A finished position has all its stones in the kalahs.
///
/// ```
/// use kalah::{Capture, Position};
///
/// let after = Position::start(6, 4)?.play(2, Capture::Empty)?;
/// assert_eq!(after.to_string(), "4 4 0 5 5 5 1 4 4 4 4 4 4 0 MIN");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    kalahs: [u8; 2],
    mover: Side,
    bowls: u8,
}

impl Position {
    /// The start of a game with `stones` in each of `bowls` bowls a side.
    ///
    /// # Errors
    /// If the board is past [`MAX_BOWLS`] or [`MAX_STONES`], or has no stones.
    pub fn start(bowls: usize, stones: u32) -> Result<Position, PositionError> {
        if !(1..=MAX_BOWLS).contains(&bowls) {
            return Err(PositionError::Bowls(bowls));
        }
        if stones == 0 {
            return Err(PositionError::NoStones);
        }
        let side = [vec![stones; bowls], vec![0]].concat();
        Position::new(&side.repeat(2), Side::Min)
    }

    /// The position with these counts, in the order of the places. If a side is empty, the rest is swept.
    ///
    /// # Errors
    /// If the counts are no board, or hold more than [`MAX_STONES`].
    pub fn new(counts: &[u32], mover: Side) -> Result<Position, PositionError> {
        if !counts.len().is_multiple_of(2) || !(4..=2 * MAX_BOWLS + 2).contains(&counts.len()) {
            return Err(PositionError::Counts(counts.len()));
        }
        let stones: u64 = counts.iter().copied().map(u64::from).sum();
        if stones > u64::from(MAX_STONES) {
            return Err(PositionError::TooManyStones(stones));
        }
        let counts: Vec<u8> = counts.iter().map(|&count| count as u8).collect();
        let bowls = counts.len() / 2 - 1;
        let side = |side: Side| Bowls::from_counts(&counts[side.index() * (bowls + 1)..][..bowls]);
        let mut board = Board { mine: side(mover), theirs: side(mover.other()) };
        let kalahs = [counts[bowls], counts[2 * bowls + 1]];
        let mut position = Position { board, kalahs, mover, bowls: bowls as u8 };
        if board.is_over() {
            board.apply(Delta::Sweep { mine: board.mine, theirs: board.theirs }, &mut position);
        }
        Ok(position)
    }

    /// The number of bowls a side.
    pub fn bowls(&self) -> usize {
        usize::from(self.bowls)
    }

    /// The side to move; of no meaning once the game is over.
    pub fn mover(&self) -> Side {
        self.mover
    }

    /// Whether either side has no stone left in its bowls.
    pub fn is_over(&self) -> bool {
        self.board.is_over()
    }

    /// The stones in every place, in order, kalahs included.
    pub fn counts(&self) -> Vec<u32> {
        let from_min = if self.mover == Side::Min { self.board } else { self.board.flipped() };
        let side = |bowls: Bowls, side| {
            Bowl::all(self.bowls()).map(move |bowl| bowls.get(bowl)).chain([self.kalah(side)])
        };
        side(from_min.mine, Side::Min).chain(side(from_min.theirs, Side::Max)).collect()
    }

    /// The stones in a side's kalah.
    pub fn kalah(&self, side: Side) -> u32 {
        u32::from(self.kalahs[side.index()])
    }

    /// A side's kalah less the other's.
    pub fn margin(&self, side: Side) -> i32 {
        self.kalah(side) as i32 - self.kalah(side.other()) as i32
    }

    /// All the stones, kalahs included.
    pub fn stones(&self) -> u32 {
        self.board.stones() + self.kalah(Side::Min) + self.kalah(Side::Max)
    }

    /// The numbers of a side's bowls; its kalah is the range's end.
    pub fn bowls_of(&self, side: Side) -> Range<usize> {
        let first = side.index() * (self.bowls() + 1);
        first..first + self.bowls()
    }

    /// The mover's non-empty bowls, in rising order.
    pub fn legal_moves(&self) -> Vec<usize> {
        self.board.moves().map(|bowl| self.place_of(bowl)).collect()
    }

    /// The position after the mover sows `bowl`.
    ///
    /// # Errors
    /// If `bowl` is not among [`Position::legal_moves`].
    pub fn play(&self, bowl: usize, capture: Capture) -> Result<Position, IllegalMove> {
        let mut next = *self;
        self.rules(capture).play(self.board, self.own_bowl(bowl)?, &mut next);
        Ok(next)
    }

    pub(crate) fn board(&self) -> Board {
        self.board
    }

    pub(crate) fn rules(&self, capture: Capture) -> Rules {
        Rules::new(self.bowls(), capture)
    }

    /// The mover's margin so far.
    pub(crate) fn lead(&self) -> i32 {
        self.margin(self.mover)
    }

    /// The place of one of the mover's bowls.
    pub(crate) fn place_of(&self, bowl: Bowl) -> usize {
        self.bowls_of(self.mover).start + bowl.index()
    }

    /// The mover's bowl at a place, if sowing it is legal.
    pub(crate) fn own_bowl(&self, place: usize) -> Result<Bowl, IllegalMove> {
        let (mine, owner) = (self.bowls_of(self.mover), self.mover.other());
        if self.is_over() {
            Err(IllegalMove::GameOver)
        } else if place > self.bowls_of(Side::Max).end {
            Err(IllegalMove::NoSuchBowl(place))
        } else if self.bowls_of(owner).contains(&place) {
            Err(IllegalMove::OtherSide { bowl: place, owner })
        } else if !mine.contains(&place) {
            Err(IllegalMove::Kalah(place))
        } else {
            let bowl = Bowl::new(place - mine.start);
            if self.board.mine.get(bowl) == 0 { Err(IllegalMove::Empty(place)) } else { Ok(bowl) }
        }
    }
}

impl Observer for Position {
    fn observe(&mut self, delta: Delta, _: Board, after: Board) {
        self.board = after;
        let (mover, waiter) = (self.mover.index(), self.mover.other().index());
        match delta {
            Delta::Lift { .. } => {}
            Delta::Sow { banked, .. } => self.kalahs[mover] += banked as u8,
            Delta::Capture { taken, .. } => self.kalahs[mover] += 1 + taken as u8,
            Delta::Sweep { mine, theirs } => {
                self.kalahs[mover] += mine.total() as u8;
                self.kalahs[waiter] += theirs.total() as u8;
            }
            Delta::Pass => self.mover = self.mover.other(),
        }
    }
}
