//! What the value network is told of a board, and what it answers.
//!
//! Its features are the count of each bowl, as the mover sees them. The stones in play pick two of its outputs:
//! the mover's gain, and the error to expect of that.

use super::{
    STONE,
    network::{Accumulator, Network, OUTPUT_SCALE},
};
use crate::{
    board::{Board, Bowl, PACKED_BOWLS},
    system::vector::{Batch, EVERY_BYTE, Vector},
};

const USUAL_BOWLS: usize = 6;
/// Fuller bowls count as the last of these.
pub(crate) const COUNTS: usize = 32;
/// A bowl of the mover and one of the other side, in turn.
pub(crate) const PLACES: usize = 2 * PACKED_BOWLS;
/// More stones in play count as the last of these.
pub(crate) const TOTALS: usize = 128;
pub(crate) const UNITS: usize = 128;
/// What an output of 1.0 stands for, in units of [`STONE`].
pub(crate) const OUTPUT_VALUE: i32 = 8 * STONE;
const SHIFT: u32 = (OUTPUT_SCALE / OUTPUT_VALUE).ilog2();

pub(crate) type ValueNetwork = Network<{ PLACES * COUNTS }, UNITS, { 2 * TOTALS }>;

#[inline(always)]
pub(super) fn feature(of_mover: bool, bowl: Bowl, stones: u32) -> usize {
    (2 * bowl.index() + usize::from(!of_mover)) * COUNTS + (stones as usize).min(COUNTS - 1)
}

#[inline(always)]
pub(crate) fn of(bowls: usize, board: Board) -> impl Iterator<Item = usize> {
    Bowl::all(bowls).flat_map(move |bowl| {
        [feature(true, bowl, board.mine.get(bowl)), feature(false, bowl, board.theirs.get(bowl))]
    })
}

/// The outputs for the gain and for its error.
#[inline(always)]
pub(crate) fn outputs(stones: u32) -> (usize, usize) {
    let total = (stones as usize).min(TOTALS - 1);
    (total, TOTALS + total)
}

impl ValueNetwork {
    /// The mover's gain in units of [`STONE`], from the sum of a board's features.
    #[inline(always)]
    pub(crate) fn gain(&self, vector: impl Vector, sums: &Accumulator<UNITS>, stones: u32) -> i32 {
        self.output(vector, sums, outputs(stones).0) >> SHIFT
    }

    /// How far a look ahead is likely to move that gain, in the same units.
    #[inline(always)]
    pub(crate) fn uncertainty(&self, vector: impl Vector, sums: &Accumulator<UNITS>, stones: u32) -> i32 {
        self.output(vector, sums, outputs(stones).1) >> SHIFT
    }
}

/// The features of the board after each move.
pub(crate) struct BatchFeatures {
    /// The counts of the mover and of the other side, by move and then by bowl.
    sides: [[[u8; PACKED_BOWLS]; PACKED_BOWLS]; 2],
}

impl BatchFeatures {
    #[inline(always)]
    pub(crate) fn new<V: Vector>(mine: Batch<V>, theirs: Batch<V>) -> BatchFeatures {
        let most = Batch::splat(mine.vector, (COUNTS as u64 - 1) * EVERY_BYTE);
        BatchFeatures { sides: bytemuck::cast([mine.min(most).words, theirs.min(most).words]) }
    }

    /// The sum of the features after one move.
    #[inline(always)]
    pub(crate) fn sums(&self, network: &ValueNetwork, bowls: usize, after: Bowl) -> Accumulator<UNITS> {
        let row = |place: usize| {
            &network.features[place * COUNTS + usize::from(self.sides[place % 2][after][place / 2]) % COUNTS]
        };
        let mut sums = Accumulator::ZERO;
        // Loops of a fixed length are unrolled.
        for place in 0..2 * USUAL_BOWLS {
            sums.add(row(place));
        }
        for bowl in USUAL_BOWLS..PACKED_BOWLS {
            if bowl < bowls {
                sums.add(row(2 * bowl));
                sums.add(row(2 * bowl + 1));
            }
        }
        sums
    }
}
