//! Corrects the sizes of a node's moves by walking the top of their proofs.
//!
//! A budget of nodes is shared out: among the loser's moves by their sizes, and among the winner's by how near
//! they are to the smallest. Where it runs out, the network's estimates are taken and backed up.

use super::{
    bounds::Claim,
    children::{Children, Expander},
    order::{BIT, Size, nodes_of},
};
use crate::{board::PACKED_BOWLS, system::vector::Vector};

/// A smaller node is not worth the look.
pub(super) const LEAST_SIZE: Size = 9 * BIT / 2;
/// A look gets a few nodes, and this share of those that the proof is expected to take.
const BUDGET_SHARE: f32 = 0.05;
const LEAST_BUDGET: f32 = 4.0;
/// A look cannot be stopped, so it is kept to a few milliseconds.
const LARGEST_BUDGET: f32 = 16_384.0;

/// Corrects the sizes by which a node's moves would win, where that may change which is first. `mover_wins` and
/// `size` are what was expected of the node. Returns the nodes that it took.
#[inline(never)]
pub(super) fn correct(
    expander: &Expander<impl Vector>,
    children: &mut Children,
    mover_wins: bool,
    size: Size,
) -> u64 {
    let smallest = children.smallest().map_or(0, |bowl| children.sizes[bowl]);
    let rivals = children.open.filter(|&bowl| children.sizes[bowl] <= smallest + smallest / 8 + BIT);
    let mut lookahead = Lookahead { expander, nodes: 0 };
    if (mover_wins || smallest < size) && smallest >= LEAST_SIZE && rivals.count() > 1 {
        let budget = LEAST_BUDGET + BUDGET_SHARE * nodes_of(smallest.min(size));
        lookahead.correct(children, true, budget.min(LARGEST_BUDGET));
    }
    lookahead.nodes
}

/// The size of a whole proof, after a short look.
pub(super) fn size_of(expander: &Expander<impl Vector>, claim: Claim) -> Size {
    Lookahead { expander, nodes: 0 }.size(claim, 64.0)
}

struct Lookahead<'a, V> {
    expander: &'a Expander<'a, V>,
    nodes: u64,
}

impl<V: Vector> Lookahead<'_, V> {
    #[inline(always)]
    fn correct(&mut self, children: &mut Children, mover_wins: bool, budget: f32) {
        let (mut shares, mut total) = ([0.0; PACKED_BOWLS], 0.0);
        for bowl in children.open {
            shares[bowl] = nodes_of(if mover_wins { -children.sizes[bowl] } else { children.sizes[bowl] });
            total += shares[bowl];
        }
        for bowl in children.open {
            let share = shares[bowl] / total * budget;
            if share >= 1.0 {
                children.sizes[bowl] = self.size(children.claim(bowl, mover_wins), share);
            }
        }
    }

    #[inline(never)]
    fn size(&mut self, claim: Claim, budget: f32) -> Size {
        self.nodes += 1;
        self.expander.vector.enter(
            #[inline(always)]
            move || {
                let ceiling = self.expander.ceiling(claim.goal);
                let mut children = Children::default();
                if self.expander.expand(claim, &mut children, |_| true, |_| ()).is_some() {
                    return if claim.mover_wins { 0 } else { ceiling };
                }
                if budget >= 2.0 {
                    self.correct(&mut children, claim.mover_wins, budget - 1.0);
                }
                children.backed_up(claim.mover_wins).min(ceiling)
            },
        )
    }
}
