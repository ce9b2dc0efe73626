//! A network that estimates the size of a proof. The move to try first is the one with the smallest proof,
//! which is often not the best move.

use std::sync::LazyLock;

use crate::{
    board::{Bowl, PACKED_BOWLS, Rules},
    eval::network::{Accumulator, Network, OUTPUT_SCALE},
    system::vector::{Batch, Vector},
};

const USUAL_BOWLS: usize = 6;
/// Smaller boards borrow the network of this one.
const FEWEST_BOWLS: usize = 3;

const COUNTS: usize = 32;
const NEEDS: usize = 64;
const HEIGHTS: usize = 64;
const TURNS: usize = 32;
/// By how much a turn bound may pass the need, and still be told apart.
const SURPLUS: u64 = 5;
/// The scales of the features beside the counts: what the winner's turn bound leaves of its need, the loser's
/// turn bound, the winner's need, and the height under each capture rule.
const OTHER_SCALES: [usize; 5] = [TURNS, TURNS, NEEDS, HEIGHTS, HEIGHTS];
/// They fill a byte, so that no index needs a check.
const OTHER_FEATURES: usize = 2 * TURNS + NEEDS + 2 * HEIGHTS;
const _: () = assert!(OTHER_FEATURES == 256);
/// Each feature has one row for when the loser is to move, and one for when the winner is.
const FEATURES_OF_A_MOVER: usize = OTHER_FEATURES + 2 * PACKED_BOWLS * COUNTS;
pub(crate) const UNITS: usize = 64;
/// The size that an output of 1.0 stands for.
pub(crate) const OUTPUT_SIZE: Size = 4 * BIT;

pub(crate) type OrderNetwork = Network<UNITS, { 4 * NEEDS }>;
pub(crate) const FEATURES: usize = 2 * FEATURES_OF_A_MOVER;

/// The network made by `player train order`.
pub(super) fn embedded(bowls: usize) -> &'static OrderNetwork {
    macro_rules! networks {
        ($($bowls:literal)*) => {
            [$(LazyLock::new(|| {
                let weights = include_bytes!(concat!("../../../embedded/order-", $bowls, ".bin"));
                Network::from_bytes(weights, FEATURES).expect("weights of the network's shape")
            })),*]
        };
    }
    static NETWORKS: [LazyLock<OrderNetwork>; PACKED_BOWLS + 1 - FEWEST_BOWLS] = networks!(3 4 5 6 7 8);
    &NETWORKS[bowls.saturating_sub(FEWEST_BOWLS)]
}

/// The lengths of the scales that the features and the outputs are picked from, in order.
pub(crate) fn scales() -> (Vec<usize>, [usize; 4]) {
    ([&[COUNTS; 2 * PACKED_BOWLS][..], &OTHER_SCALES].concat().repeat(2), [NEEDS; 4])
}

/// One side of the boards after each move.
#[derive(Clone, Copy)]
pub(super) struct Party<V> {
    pub bowls: Batch<V>,
    /// The stones that it still has to bank.
    pub need: Batch<V>,
    /// Its turn bound, if it had the move.
    pub sure_stones: Batch<V>,
}

/// What the network is told of the board after each move, as places on its scales.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Inputs {
    /// By bowl: the winner's counts, and the loser's.
    sides: [[[u8; PACKED_BOWLS]; PACKED_BOWLS]; 2],
    /// By bowl: the four other features, the output to read, and one if the winner is to move.
    others: [[u8; PACKED_BOWLS]; PACKED_BOWLS],
    bowls: usize,
}

impl Inputs {
    /// `heights` are the stones above the endgame table, and `winner_moves` is all ones where that is so.
    #[inline(always)]
    pub(super) fn new<V: Vector>(
        rules: Rules,
        winner: Party<V>,
        loser: Party<V>,
        heights: Batch<V>,
        winner_moves: Batch<V>,
    ) -> Inputs {
        let (vector, rule) = (heights.vector, rules.capture() as usize);
        let (one, most) = (Batch::splat(vector, 1), Batch::splat(vector, word([COUNTS - 1; 8])));
        let shortfall = (winner.need + Batch::splat(vector, SURPLUS)).less(winner.sure_stones);
        let need = winner.need.less(one);
        let places = shortfall
            | loser.sure_stones.rotated_left(8)
            | need.rotated_left(16)
            | heights.less(one).rotated_left(24)
            | need.rotated_left(32);
        let last = word([TURNS - 1, TURNS - 1, NEEDS - 1, HEIGHTS - 1, NEEDS - 1, 0, 0, 0]);
        let first =
            word([0, TURNS, 2 * TURNS, 2 * TURNS + NEEDS + rule * HEIGHTS, 2 * rule * NEEDS, 0, 0, 0]);
        let of_winner = winner_moves & Batch::splat(vector, word([0, 0, 0, 0, NEEDS, 1, 0, 0]));
        Inputs {
            sides: [bytes(winner.bowls.min(most)), bytes(loser.bowls.min(most))],
            others: bytes(places.min(Batch::splat(vector, last)) + Batch::splat(vector, first) + of_winner),
            bowls: rules.bowls(),
        }
    }

    /// Where the features of the board after a move start, and the output to read for it.
    #[inline(always)]
    pub(crate) fn rows(&self, bowl: Bowl) -> (usize, usize) {
        (usize::from(self.others[bowl][5] & 1) * FEATURES_OF_A_MOVER, self.others[bowl][4].into())
    }

    /// Tells `active` each feature of the board after a move.
    #[inline(always)]
    pub(crate) fn features(&self, bowl: Bowl, mut active: impl FnMut(usize)) {
        let count = |place: usize| place * COUNTS + usize::from(self.sides[place % 2][bowl][place / 2]);
        // Loops of a fixed length are unrolled.
        for place in 0..2 * USUAL_BOWLS {
            active(count(place));
        }
        if self.bowls > USUAL_BOWLS {
            for place in 2 * USUAL_BOWLS..2 * PACKED_BOWLS {
                active(count(place));
            }
        }
        for other in 0..4 {
            active(2 * PACKED_BOWLS * COUNTS + usize::from(self.others[bowl][other]));
        }
    }

    /// The size of the proof after a move. Near the ceiling, there is likely to be none.
    #[inline(always)]
    pub(super) fn estimate(&self, vector: impl Vector, network: &OrderNetwork, bowl: Bowl) -> Size {
        const SHIFT: u32 = (OUTPUT_SCALE / OUTPUT_SIZE).ilog2();
        let (mut sums, (first, output)) = (Accumulator::ZERO, self.rows(bowl));
        let rows = &network.features[first..][..FEATURES_OF_A_MOVER];
        self.features(
            bowl,
            #[inline(always)]
            |feature| sums.add(&rows[feature]),
        );
        (network.output(vector, &sums, output) >> SHIFT).clamp(0, LARGEST)
    }
}

#[inline(always)]
fn word(bytes: [usize; 8]) -> u64 {
    u64::from_le_bytes(bytes.map(|byte| byte as u8))
}

#[inline(always)]
fn bytes<V>(batch: Batch<V>) -> [[u8; PACKED_BOWLS]; PACKED_BOWLS] {
    bytemuck::cast(batch.words)
}

/// The size of a proof: the logarithm of a number of nodes, in units of [`BIT`].
pub(crate) type Size = i32;
/// What doubling the nodes adds to a [`Size`].
pub(crate) const BIT: Size = 256;
pub(super) const LARGEST: Size = 60 * BIT;

const FLOAT_BITS_A_UNIT: i32 = (1 << (f32::MANTISSA_DIGITS - 1)) / BIT;

/// Straight between powers of two, so that it needs no library and is the same on every machine.
#[inline(always)]
pub(crate) fn nodes_of(size: Size) -> f32 {
    f32::from_bits(1f32.to_bits().wrapping_add_signed(size * FLOAT_BITS_A_UNIT))
}

/// The inverse of [`nodes_of`].
#[inline(always)]
pub(super) fn size_of_nodes(nodes: f32) -> Size {
    (nodes.to_bits() as i32 - 1f32.to_bits() as i32) / FLOAT_BITS_A_UNIT
}

/// The size that stands for no proof at all: a little above that of the hardest proofs of a board so many
/// stones above the endgame table.
#[inline(always)]
pub(super) fn ceiling(bowls: usize, height: u32) -> Size {
    (7 * BIT + BIT / 10 * (bowls as u32 * height) as i32).min(LARGEST)
}
