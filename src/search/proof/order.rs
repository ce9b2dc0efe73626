//! Which move to try first: the one with the smallest proof, which is often not the best move.

use std::sync::LazyLock;

use crate::{
    eval::network::Network,
    rules::{Board, Capture, Gain, Rules},
};

/// The board that the network is trained for; others use [`plain_score`].
pub const BOWLS: usize = 6;
pub const UNITS: usize = 128;

const COUNTS: usize = 16;
const GAINS: usize = 12;
const NEEDS: usize = 32;
const HEIGHTS: usize = 32;
pub const FEATURES: usize = 2 * BOWLS * COUNTS + BOWLS * GAINS + 2 * NEEDS + HEIGHTS + 2;
pub const ACTIVE: usize = 3 * BOWLS + 4;

pub type OrderNetwork = Network<FEATURES, UNITS, BOWLS>;

/// The network made by `player train order`.
pub fn embedded() -> Option<&'static OrderNetwork> {
    static NETWORK: LazyLock<Option<Box<OrderNetwork>>> =
        LazyLock::new(|| Network::from_bytes(include_bytes!("../../../embedded/order.bin")));
    NETWORK.as_deref()
}

/// The lengths of the scales that [`features`] picks from, in order.
pub fn scales() -> Vec<usize> {
    [[COUNTS, COUNTS, GAINS].repeat(BOWLS), vec![NEEDS, NEEDS, HEIGHTS, 2]].concat()
}

/// The network's inputs: every bowl's count, what each move banks, the stones that each side still needs,
/// and how far above the endgame table the board is.
#[inline(always)]
pub fn features(rules: Rules, board: Board, need: i32, table_stones: u32, banked: &[u8]) -> [u16; ACTIVE] {
    let stones = board.stones() as i32;
    let mut features = [0; ACTIVE];
    let (mut active, mut first) = (0, 0);
    let mut one_of = |choices: usize, choice: usize| {
        features[active] = (first + choice) as u16;
        (active, first) = (active + 1, first + choices);
    };
    let (mine, theirs) = (board.mine.counts(), board.theirs.counts());
    for bowl in 0..BOWLS {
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

/// Extra turns first, nearest the kalah first; then moves that bank much, start near the kalah and leave
/// few replies.
#[inline(always)]
pub fn plain_score(bowl: usize, child: Board, gain: Gain) -> i32 {
    if gain.passed {
        4 * gain.net + bowl as i32 - 3 * child.moves().count() as i32
    } else {
        1000 + bowl as i32
    }
}
