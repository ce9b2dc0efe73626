//! A network whose accumulator is updated by each delta.
//!
//! Its inputs are the counts of the bowls, seen from the side that moved at the root, so passing the turn
//! changes no input. It has an output for each capture rule and side to move.

use std::sync::LazyLock;

use super::{
    Evaluator, STONE,
    network::{Accumulator, Activation, Network},
};
use crate::{
    rules::{Board, Bowl, Bowls, Capture, Delta, MAX_BOWLS, Observer, Rules},
    system::vector::Vector,
};

/// Fuller bowls count as the last of these.
pub(crate) const COUNTS: usize = 24;
pub(crate) const FEATURES: usize = 2 * MAX_BOWLS * COUNTS;
pub(crate) const UNITS: usize = 64;
pub(crate) const OUTPUTS: usize = 4;
pub(crate) const ACTIVATION: Activation = Activation::Linear;
/// The stones that an output of 1.0 stands for.
pub(crate) const OUTPUT_STONES: f32 = 8.0;

pub(crate) type ValueNetwork = Network<FEATURES, UNITS, OUTPUTS>;

/// The network made by `player train evaluation`, if this board has one.
pub(crate) fn embedded(bowls: usize) -> Option<&'static ValueNetwork> {
    type Lazy = LazyLock<Option<Box<ValueNetwork>>>;
    static NETWORKS: [Lazy; 3] = [
        LazyLock::new(|| Network::from_bytes(include_bytes!("../../embedded/evaluation-6.bin"))),
        LazyLock::new(|| Network::from_bytes(include_bytes!("../../embedded/evaluation-7.bin"))),
        LazyLock::new(|| Network::from_bytes(include_bytes!("../../embedded/evaluation-8.bin"))),
    ];
    NETWORKS.get(bowls.checked_sub(6)?)?.as_deref()
}

#[inline(always)]
fn feature(far: bool, side: Bowls, bowl: Bowl) -> usize {
    (usize::from(far) * MAX_BOWLS + bowl.index()) * COUNTS + (side.get(bowl) as usize).min(COUNTS - 1)
}

/// The active features of a board whose mover is the root's, or else the far side.
pub(crate) fn features(bowls: usize, board: Board, far_moves: bool) -> impl Iterator<Item = usize> {
    let both = move |bowl| [feature(far_moves, board.mine, bowl), feature(!far_moves, board.theirs, bowl)];
    Bowl::all(bowls).flat_map(both)
}

#[inline(always)]
pub(crate) fn output(capture: Capture, far_moves: bool) -> usize {
    2 * capture as usize + usize::from(far_moves)
}

#[derive(Clone, Copy)]
pub(crate) struct Learned<'a> {
    accumulator: Accumulator<UNITS>,
    network: &'a ValueNetwork,
    capture: Capture,
    far_moves: bool,
}

impl<'a> Learned<'a> {
    pub(crate) fn of(network: &'a ValueNetwork, rules: Rules, board: Board, far_moves: bool) -> Learned<'a> {
        let mut accumulator = Accumulator::ZERO;
        features(rules.bowls(), board, far_moves)
            .for_each(|feature| accumulator.add(&network.features[feature]));
        Learned { accumulator, network, capture: rules.capture(), far_moves }
    }

    #[inline(always)]
    fn update(&mut self, far: bool, before: Bowls, after: Bowls, bowl: Bowl) {
        let rows = &self.network.features;
        self.accumulator.replace(&rows[feature(far, before, bowl)], &rows[feature(far, after, bowl)]);
    }
}

impl Observer for Learned<'_> {
    #[inline(always)]
    fn observe(&mut self, delta: Delta, before: Board, after: Board) {
        let far = self.far_moves;
        match delta {
            Delta::Lift { bowl, .. } => self.update(far, before.mine, after.mine, bowl),
            Delta::Capture { bowl, opposite, .. } => {
                self.update(far, before.mine, after.mine, bowl);
                self.update(!far, before.theirs, after.theirs, opposite);
            }
            Delta::Sow { .. } | Delta::Sweep { .. } => {
                for bowl in changed(before.mine, after.mine) {
                    self.update(far, before.mine, after.mine, bowl);
                }
                for bowl in changed(before.theirs, after.theirs) {
                    self.update(!far, before.theirs, after.theirs, bowl);
                }
            }
            Delta::Pass => self.far_moves = !far,
        }
    }
}

impl Evaluator for Learned<'_> {
    #[inline(always)]
    fn evaluate(&self, vector: impl Vector) -> i32 {
        const PER_UNIT: i32 = ACTIVATION.output_scale() / OUTPUT_STONES as i32 / STONE;
        self.network.output(vector, ACTIVATION, &self.accumulator, output(self.capture, self.far_moves))
            / PER_UNIT
    }

    #[inline(always)]
    fn context(&self) -> bool {
        self.far_moves
    }
}

/// The bowls whose counts differ.
#[inline(always)]
fn changed(before: Bowls, after: Bowls) -> impl Iterator<Item = Bowl> {
    Bowls(before.0 ^ after.0).occupied()
}
