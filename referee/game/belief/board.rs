//! A board that is sown stone by stone, as a student's is, and can be sown wrongly.

use std::ops::Range;

use kalah::{Capture, MAX_BOWLS, Position, Side};

use super::mistake::Mistake;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rules {
    needs_opposite: bool,
    pub mistake: Option<Mistake>,
}

impl Rules {
    pub(crate) fn new(capture: Capture, mistake: Option<Mistake>) -> Rules {
        Rules { needs_opposite: capture == Capture::Opposite, mistake }
    }

    pub(crate) fn sound(capture: Capture) -> Rules {
        Rules::new(capture, None)
    }
}

/// What is left in the bowls at the end is not swept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    counts: [u16; 2 * MAX_BOWLS + 2],
    pub bowls: usize,
    pub mover: Side,
    pub is_over: bool,
}

/// What one move did.
pub(crate) struct Sowing {
    pub stones: usize,
    /// Where the last stone fell.
    pub last: usize,
    /// Whether that was an empty bowl, of either side's.
    pub fell_in_empty: bool,
    /// The stones that faced it.
    pub opposite: u16,
}

impl From<&Position> for Board {
    fn from(position: &Position) -> Board {
        let mut counts = [0; _];
        counts.iter_mut().zip(position.counts()).for_each(|(count, stones)| *count = stones as u16);
        Board { counts, bowls: position.bowls(), mover: position.mover(), is_over: position.is_over() }
    }
}

impl Board {
    pub(crate) fn counts(&self) -> &[u16] {
        &self.counts[..2 * self.bowls + 2]
    }

    /// A side's kalah is the end of this range.
    pub(crate) fn bowls_of(&self, side: Side) -> Range<usize> {
        let first = side.index() * (self.bowls + 1);
        first..first + self.bowls
    }

    pub(crate) fn kalah(&self, side: Side) -> i32 {
        self.counts[self.bowls_of(side).end].into()
    }

    /// The stones in a side's bowls.
    pub(crate) fn in_bowls(&self, side: Side) -> i32 {
        self.counts[self.bowls_of(side)].iter().map(|&count| i32::from(count)).sum()
    }

    pub(crate) fn in_play(&self) -> i32 {
        self.in_bowls(Side::Min) + self.in_bowls(Side::Max)
    }

    /// Whether a kalah holds more than half of all the stones.
    pub(crate) fn is_decided(&self) -> bool {
        (self.kalah(Side::Min) - self.kalah(Side::Max)).abs() > self.in_play()
    }

    pub(crate) fn is_empty(&self, side: Side) -> bool {
        self.counts[self.bowls_of(side)].iter().all(|&count| count == 0)
    }

    pub(crate) fn is_legal(&self, bowl: usize) -> bool {
        !self.is_over && self.bowls_of(self.mover).contains(&bowl) && self.counts[bowl] > 0
    }

    pub(crate) fn moves(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.bowls_of(self.mover).filter(|&bowl| self.is_legal(bowl))
    }

    /// `bowl` is the mover's. If it is empty, the turn only passes.
    pub(crate) fn play(&mut self, bowl: usize, rules: Rules) -> Sowing {
        let errs = |mistake| rules.mistake == Some(mistake);
        let mover = self.mover;
        let (own, other_kalah) = (self.bowls_of(mover), self.bowls_of(mover.other()).end);
        let stones = usize::from(std::mem::take(&mut self.counts[bowl]));
        let (mut last, mut hand) = (bowl, stones);
        while hand > 0 {
            last = if last > 2 * self.bowls { 0 } else { last + 1 };
            if !(last == other_kalah && !errs(Mistake::SowsOtherKalah)
                || last == bowl && errs(Mistake::LapSkipsOwnBowl))
            {
                self.counts[last] += 1;
                hand -= 1;
            }
        }
        let is_lap = stones > 2 * self.bowls;
        let fell_in_empty = last != own.end && last != other_kalah && self.counts[last] == 1;
        let facing = match errs(Mistake::WrongOpposite) {
            true => (last + self.bowls + 1) % (2 * self.bowls + 2),
            false => (2 * self.bowls).saturating_sub(last),
        };
        let opposite = self.counts[facing];
        let captures = fell_in_empty
            && (own.contains(&last) || errs(Mistake::CaptureOnOtherSide))
            && (opposite > 0 || !rules.needs_opposite)
            && !errs(Mistake::NoCapture)
            && !(errs(Mistake::NoCaptureAfterLap) && is_lap)
            && !(errs(Mistake::NoCaptureAfterOtherSide) && last <= bowl);
        for (place, mistake, after_lap) in [
            (last, Mistake::CaptureLeavesLastStone, Mistake::LapCaptureLeavesLastStone),
            (facing, Mistake::CaptureLeavesOpposite, Mistake::LapCaptureLeavesOpposite),
        ] {
            if captures && !errs(mistake) && !(errs(after_lap) && is_lap) {
                self.counts[own.end] += std::mem::take(&mut self.counts[place]);
            }
        }
        let moves_again = match rules.mistake {
            Some(Mistake::NoExtraTurn) => false,
            Some(Mistake::NoExtraTurnAfterLap) if is_lap => false,
            Some(Mistake::ExtraTurnAfterCapture) if captures => true,
            _ => last == own.end,
        };
        if !moves_again {
            self.mover = self.mover.other();
        }
        self.is_over = self.is_empty(Side::Min)
            || self.is_empty(Side::Max)
            || errs(Mistake::EndsEarly) && self.is_decided();
        Sowing { stones, last, fell_in_empty, opposite }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_mistake_it_is_the_engines_board() {
        let mut random = fastrand::Rng::with_seed(1);
        for capture in Capture::BOTH.into_iter().cycle().take(400) {
            let mut position = Position::start(random.usize(1..=MAX_BOWLS), random.u32(1..=15)).unwrap();
            let mut board = Board::from(&position);
            while let Some(bowl) = random.choice(position.legal_moves()) {
                assert_eq!(board, Board::from(&position));
                position = position.play(bowl, capture).unwrap();
                board.play(bowl, Rules::sound(capture));
            }
            assert!(board.is_over);
        }
    }
}
