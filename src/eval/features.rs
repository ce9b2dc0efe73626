//! What the value network is told of a board, and what it answers.
//!
//! Its features are the count of each bowl, as the mover sees them. The stones in play pick two of its outputs:
//! the mover's gain, and the error to expect of that.

use super::{
    STONE,
    network::{Accumulator, Network, OUTPUT_SCALE},
};
use crate::{
    board::{Board, Bowl, PACKED_BOWLS, Width},
    system::vector::{Batch, EVERY_BYTE, Vector},
};

const USUAL_BOWLS: usize = 6;
/// Fuller bowls count as the last of these: on up to eight bowls, and on more.
const COUNTS: usize = 32;
const WIDE_COUNTS: usize = 48;
/// More stones in play count as the last of these. On more than eight bowls they go in pairs.
pub(crate) const TOTALS: usize = 128;
pub(crate) const UNITS: usize = 128;
/// What an output of 1.0 stands for, in units of [`STONE`].
pub(crate) const OUTPUT_VALUE: i32 = 8 * STONE;
const SHIFT: u32 = (OUTPUT_SCALE / OUTPUT_VALUE).ilog2();

/// The features and outputs of one board size.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    bowls: usize,
    counts: usize,
    /// The bits of the stones in play that pick no output.
    ignored_bits: u32,
}

impl Shape {
    pub(crate) fn new(bowls: usize) -> Shape {
        let is_wide = bowls > PACKED_BOWLS;
        Shape { bowls, counts: if is_wide { WIDE_COUNTS } else { COUNTS }, ignored_bits: is_wide.into() }
    }

    /// The counts that each place tells apart. The places are a bowl of the mover and one of the other side, in turn.
    pub(crate) fn scales(self) -> Vec<usize> {
        vec![self.counts; 2 * self.bowls.max(PACKED_BOWLS)]
    }

    #[inline(always)]
    pub(super) fn feature(self, of_mover: bool, bowl: Bowl, stones: u32) -> usize {
        (2 * bowl.index() + usize::from(!of_mover)) * self.counts + (stones as usize).min(self.counts - 1)
    }

    /// Tells `active` each feature of a board.
    #[inline(always)]
    pub(crate) fn features(self, board: Board<impl Width>, mut active: impl FnMut(usize)) {
        for bowl in Bowl::all(self.bowls) {
            active(self.feature(true, bowl, board.mine.get(bowl)));
            active(self.feature(false, bowl, board.theirs.get(bowl)));
        }
    }

    /// The outputs for the gain and for its error.
    #[inline(always)]
    pub(crate) fn outputs(self, stones: u32) -> (usize, usize) {
        let total = ((stones >> self.ignored_bits) as usize).min(TOTALS - 1);
        (total, TOTALS + total)
    }
}

pub(crate) struct ValueNetwork {
    pub(super) shape: Shape,
    pub(super) weights: Network<UNITS, { 2 * TOTALS }>,
}

impl ValueNetwork {
    /// None if the file is for another shape.
    pub(crate) fn from_bytes(bytes: &[u8], bowls: usize) -> Option<ValueNetwork> {
        let shape = Shape::new(bowls);
        Some(ValueNetwork { shape, weights: Network::from_bytes(bytes, shape.scales().iter().sum())? })
    }

    /// The sum of a board's features.
    #[inline(always)]
    pub(crate) fn sums(&self, board: Board<impl Width>) -> Accumulator<UNITS> {
        let mut sums = Accumulator::ZERO;
        self.shape.features(
            board,
            #[inline(always)]
            |feature| sums.add(&self.weights.features[feature]),
        );
        sums
    }

    /// The mover's gain in units of [`STONE`], from the sum of a board's features.
    #[inline(always)]
    pub(crate) fn gain(&self, vector: impl Vector, sums: &Accumulator<UNITS>, stones: u32) -> i32 {
        self.weights.output(vector, sums, self.shape.outputs(stones).0) >> SHIFT
    }

    /// How far a look ahead is likely to move that gain, in the same units.
    #[inline(always)]
    pub(crate) fn uncertainty(&self, vector: impl Vector, sums: &Accumulator<UNITS>, stones: u32) -> i32 {
        self.weights.output(vector, sums, self.shape.outputs(stones).1) >> SHIFT
    }
}

/// The features of the narrow board after each move.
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
    pub(crate) fn sums(&self, network: &ValueNetwork, after: Bowl) -> Accumulator<UNITS> {
        let rows = &network.weights.features[..2 * PACKED_BOWLS * COUNTS];
        let row = |place: usize| {
            &rows[place * COUNTS + usize::from(self.sides[place % 2][after][place / 2]) % COUNTS]
        };
        let mut sums = Accumulator::ZERO;
        // Loops of a fixed length are unrolled.
        for place in 0..2 * USUAL_BOWLS {
            sums.add(row(place));
        }
        for bowl in USUAL_BOWLS..PACKED_BOWLS {
            if bowl < network.shape.bowls {
                sums.add(row(2 * bowl));
                sums.add(row(2 * bowl + 1));
            }
        }
        sums
    }
}
