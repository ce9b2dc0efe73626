//! Which move to try first: the one with the smallest proof, which is often not the best move.

use std::sync::LazyLock;

use crate::{
    eval::network::{HIDDEN_SCALE, Network, OUTPUT_SCALE},
    rules::{Board, Bowl, Capture, Gain, MAX_BOWLS, Rules},
    search::move_picker::plain_score,
    system::vector::Vector,
};

/// The board that the network is trained for; others use [`handmade_score`].
pub(crate) const BOWLS: usize = 6;
pub(crate) const UNITS: usize = 128;

/// The score that stands for one logit of the network.
pub(super) const LOGIT: i32 = 2048;

const COUNTS: usize = 16;
const GAINS: usize = 12;
const NEEDS: usize = 32;
const HEIGHTS: usize = 32;
pub(crate) const FEATURES: usize = 2 * BOWLS * COUNTS + BOWLS * GAINS + 2 * NEEDS + HEIGHTS + 2;
pub(crate) const ACTIVE: usize = 3 * BOWLS + 4;

pub(crate) type OrderNetwork = Network<FEATURES, UNITS, BOWLS>;

/// The network made by `player train order`.
pub(crate) fn embedded() -> Option<&'static OrderNetwork> {
    static NETWORK: LazyLock<Option<Box<OrderNetwork>>> =
        LazyLock::new(|| Network::from_bytes(include_bytes!("../../../embedded/order.bin")));
    NETWORK.as_deref()
}

/// The lengths of the scales that [`features`] picks from, in order.
pub(crate) fn scales() -> Vec<usize> {
    [[COUNTS, COUNTS, GAINS].repeat(BOWLS), vec![NEEDS, NEEDS, HEIGHTS, 2]].concat()
}

/// The network's inputs: every bowl's count, what each move banks, the stones that each side still needs,
/// and how far above the endgame table the board is.
#[inline(always)]
pub(crate) fn features(
    rules: Rules,
    board: Board,
    need: i32,
    table_stones: u32,
    banked: &[u8],
) -> [u16; ACTIVE] {
    let stones = board.stones() as i32;
    let mut features = [0; ACTIVE];
    let (mut active, mut first) = (0, 0);
    let mut one_of = |choices: usize, choice: usize| {
        debug_assert!(choice < choices);
        features[active] = (first + choice) as u16;
        (active, first) = (active + 1, first + choices);
    };
    let (mine, theirs) = (board.mine.counts(), board.theirs.counts());
    for bowl in Bowl::all(BOWLS) {
        one_of(COUNTS, usize::from(mine[bowl]).min(COUNTS - 1));
        one_of(COUNTS, usize::from(theirs[bowl]).min(COUNTS - 1));
        one_of(GAINS, usize::from(banked[bowl]).min(GAINS - 1));
    }
    one_of(NEEDS, (((stones + need) / 2) as usize).min(NEEDS - 1));
    one_of(NEEDS, (((stones - need) / 2) as usize).min(NEEDS - 1));
    let height = (board.stones().saturating_sub(table_stones) as usize).min(HEIGHTS - 1);
    one_of(HEIGHTS, height);
    one_of(2, usize::from(rules.capture() == Capture::Opposite));
    features
}

/// The network's logit for each bowl, in units of [`LOGIT`].
#[inline(always)]
pub(super) fn learned_scores(
    vector: impl Vector,
    network: &OrderNetwork,
    features: &[u16; ACTIVE],
) -> [i32; MAX_BOWLS] {
    const SHIFT: u32 = ((HIDDEN_SCALE * OUTPUT_SCALE) as i32 / LOGIT).ilog2();
    let (accumulator, mut scores) = (network.accumulate(features), [0; MAX_BOWLS]);
    for (output, score) in scores[..BOWLS].iter_mut().enumerate() {
        *score = network.output(vector, &accumulator, output) >> SHIFT;
    }
    scores
}

/// [`plain_score`] on the network's scale, so that margins can be added to either.
#[inline(always)]
pub(super) fn handmade_score(bowl: Bowl, child: Board, gain: Gain) -> i32 {
    const EXTRA_TURN: i32 = 40;
    LOGIT / 4 * plain_score(bowl, child, gain).min(EXTRA_TURN + bowl.index() as i32)
}
