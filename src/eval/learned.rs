//! The value network, with accumulators that each delta updates.
//!
//! The network sees a board from its mover's side. So there is an accumulator for each side's view, and passing the
//! turn only changes which one is read.

use std::sync::OnceLock;

use super::{
    Evaluator,
    features::{UNITS, ValueNetwork},
    network::Accumulator,
};
use crate::{
    board::{Board, Bowl, Delta, Observer, Rules, Width},
    system::vector::Vector,
};

/// The network made by `player train evaluation`, if this board has one. A file holds one for each capture rule.
pub(crate) fn embedded(rules: Rules) -> Option<&'static ValueNetwork> {
    macro_rules! files {
        ($($bowls:literal)*) => {
            [$(($bowls, include_bytes!(concat!("../../embedded/evaluation-", $bowls, ".bin")))),*]
        };
    }
    static FILES: [(usize, &[u8]); 5] = files!(6 7 8 10 12);
    static NETWORKS: [[OnceLock<ValueNetwork>; 2]; 5] = [const { [const { OnceLock::new() }; 2] }; 5];
    let (board, rule) = (FILES.iter().position(|file| file.0 == rules.bowls())?, rules.capture() as usize);
    let (bowls, file) = FILES[board];
    let weights = &file[rule * file.len() / 2..][..file.len() / 2];
    let read = || ValueNetwork::from_bytes(weights, bowls).expect("weights of the network's shape");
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
    pub(crate) fn of(network: &'a ValueNetwork, board: Board<impl Width>) -> Learned<'a> {
        Learned { views: [network.sums(board), network.sums(board.flipped())], mover: false, network }
    }

    #[inline(always)]
    fn update<W: Width>(&mut self, of_mover: bool, before: W, after: W, bowl: Bowl) {
        let ValueNetwork { shape, weights } = self.network;
        for (view, sums) in [false, true].into_iter().zip(&mut self.views) {
            let own = (view == self.mover) == of_mover;
            let row = |side: W| &weights.features[shape.feature(own, bowl, side.get(bowl))];
            sums.replace(row(before), row(after));
        }
    }
}

impl<W: Width> Observer<W> for Learned<'_> {
    #[inline(always)]
    fn observe(&mut self, delta: Delta<W>, before: Board<W>, after: Board<W>) {
        match delta {
            Delta::Lift { bowl, .. } => self.update(true, before.mine, after.mine, bowl),
            Delta::Capture { bowl, opposite, .. } => {
                self.update(true, before.mine, after.mine, bowl);
                self.update(false, before.theirs, after.theirs, opposite);
            }
            Delta::Sow { .. } | Delta::Sweep { .. } => {
                for bowl in before.mine.differing(after.mine) {
                    self.update(true, before.mine, after.mine, bowl);
                }
                for bowl in before.theirs.differing(after.theirs) {
                    self.update(false, before.theirs, after.theirs, bowl);
                }
            }
            Delta::Pass => self.mover = !self.mover,
        }
    }
}

impl Evaluator for Learned<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn evaluate(&self, vector: impl Vector, stones: u32) -> i32 {
        self.network.gain(vector, &self.views[usize::from(self.mover)], stones)
    }
}
