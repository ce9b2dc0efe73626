//! The value network, with accumulators that each delta updates.
//!
//! The network sees a board from its mover's side. So there is an accumulator for each side's view, and passing the
//! turn only changes which one is read.

use std::sync::OnceLock;

use super::{
    Evaluator,
    features::{self, UNITS, ValueNetwork, feature},
    network::{Accumulator, Network},
};
use crate::{
    board::{Board, Bowl, Bowls, Delta, Observer, Rules},
    system::vector::Vector,
};

/// The network made by `player train evaluation`, if this board has one. A file holds one for each capture rule.
pub(crate) fn embedded(rules: Rules) -> Option<&'static ValueNetwork> {
    const FEWEST_BOWLS: usize = 6;
    static FILES: [&[u8]; 3] = [
        include_bytes!("../../embedded/evaluation-6.bin"),
        include_bytes!("../../embedded/evaluation-7.bin"),
        include_bytes!("../../embedded/evaluation-8.bin"),
    ];
    static NETWORKS: [[OnceLock<Box<ValueNetwork>>; 2]; 3] = [const { [const { OnceLock::new() }; 2] }; 3];
    let (board, rule) = (rules.bowls().checked_sub(FEWEST_BOWLS)?, rules.capture() as usize);
    let half = FILES[board].len() / 2;
    let read =
        || Network::from_bytes(&FILES[board][rule * half..][..half]).expect("weights of the network's shape");
    Some(NETWORKS[board][rule].get_or_init(read))
}

#[derive(Clone, Copy)]
pub(crate) struct Learned<'a> {
    /// The rows of the bowls, in each side's view.
    views: [Accumulator<UNITS>; 2],
    /// The view of the side to move.
    mover: bool,
    network: &'a ValueNetwork,
}

impl<'a> Learned<'a> {
    pub(crate) fn of(network: &'a ValueNetwork, rules: Rules, board: Board) -> Learned<'a> {
        let view = |board: Board| {
            let mut sums = Accumulator::ZERO;
            features::of(rules.bowls(), board).for_each(|feature| sums.add(&network.features[feature]));
            sums
        };
        let views = [view(board), view(board.flipped())];
        Learned { views, mover: false, network }
    }

    #[inline(always)]
    fn update(&mut self, of_mover: bool, before: Bowls, after: Bowls, bowl: Bowl) {
        for (view, sums) in [false, true].into_iter().zip(&mut self.views) {
            let own = (view == self.mover) == of_mover;
            let row = |side: Bowls| &self.network.features[feature(own, bowl, side.get(bowl))];
            sums.replace(row(before), row(after));
        }
    }
}

impl Observer for Learned<'_> {
    #[inline(always)]
    fn observe(&mut self, delta: Delta, before: Board, after: Board) {
        match delta {
            Delta::Lift { bowl, .. } => self.update(true, before.mine, after.mine, bowl),
            Delta::Capture { bowl, opposite, .. } => {
                self.update(true, before.mine, after.mine, bowl);
                self.update(false, before.theirs, after.theirs, opposite);
            }
            Delta::Sow { .. } | Delta::Sweep { .. } => {
                for bowl in changed(before.mine, after.mine) {
                    self.update(true, before.mine, after.mine, bowl);
                }
                for bowl in changed(before.theirs, after.theirs) {
                    self.update(false, before.theirs, after.theirs, bowl);
                }
            }
            Delta::Pass => self.mover = !self.mover,
        }
    }
}

impl Evaluator for Learned<'_> {
    #[inline(always)]
    fn evaluate(&self, vector: impl Vector, stones: u32) -> i32 {
        self.network.gain(vector, &self.views[usize::from(self.mover)], stones)
    }
}

/// The bowls whose counts differ.
#[inline(always)]
fn changed(before: Bowls, after: Bowls) -> impl Iterator<Item = Bowl> {
    Bowls(before.0 ^ after.0).occupied()
}
