//! Which move to try first: the one with the smallest proof, which is often not the best move.

use std::sync::LazyLock;

use crate::{
    eval::network::Network,
    rules::{Board, Bowl, Capture, Rules},
};

/// The board that the network is trained for; others use a handmade order.
pub(crate) const BOWLS: usize = 6;
pub(crate) const UNITS: usize = 128;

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
