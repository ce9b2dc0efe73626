//! Corrects the sizes of a very big node's moves by what the depth-limited search makes of them.
//!
//! The order network is surest of small proofs. High above the endgame table it often takes a move that fails for one
//! with a short proof, and refuting that costs far more than the proof would have.

use super::{
    Children, Goal,
    order::{BIT, Size},
};
use crate::{
    board::Rules,
    eval::{STONE, learned},
    search::depth_limited::{DepthLimitedSearch, Limits},
    system::{clock::Deadline, memory::MIB, vector::Level},
    tables::Lookup,
};

/// The depth is the bits of the node's size less this, which keeps the search to a small share of the proof.
const BITS_WITHOUT_DEPTH: Size = 7;
const MOST_DEPTH: Size = 18;
/// What a move's size gains for each stone by which its value falls short, and the most stones that count.
const SIZE_A_STONE: Size = BIT / 2;
const MOST_STONES: i32 = 8;
/// A node whose best move seems harder to prove than its loss, by this much, is left as it is.
const HOPELESS: Size = 2 * BIT;
/// So many nodes of that search take as long as one of a proof.
const NODES_A_NODE: u64 = 4;

pub(super) struct Valuer {
    pub rules: Rules,
    vector: Level,
    /// Made when it is first needed, which in most tests is never.
    search: Option<DepthLimitedSearch>,
}

impl Valuer {
    pub(super) fn new(rules: Rules, vector: Level) -> Valuer {
        Valuer { rules, vector, search: None }
    }

    /// Values the moves from the smallest on, until the rest cannot come first. Returns the nodes that it took.
    #[inline(never)]
    pub(super) fn correct(
        &mut self,
        table: Lookup,
        goal: Goal,
        children: &mut Children,
        size: Size,
        deadline: &Deadline,
    ) -> u64 {
        let mut moves = Vec::from_iter(children.open);
        moves.sort_by_key(|&bowl| children.sizes[bowl]);
        let [first, _, ..] = moves[..] else { return 0 };
        // The handmade evaluation errs too much.
        if children.sizes[first] > size + HOPELESS || learned::embedded(self.rules).is_none() {
            return 0;
        }
        let new =
            || DepthLimitedSearch::new(self.rules, Default::default(), Default::default(), self.vector, MIB);
        let search = self.search.get_or_insert_with(new);
        let depth = (children.sizes[first].min(size) / BIT - BITS_WITHOUT_DEPTH).clamp(1, MOST_DEPTH);
        let (limits, nodes_before, mut least) =
            (Limits::selective(depth as u32, Some(table)), search.nodes, Size::MAX);
        for bowl in moves {
            if children.sizes[bowl] < least {
                let shortfall = STONE * goal.gain() - search.after(goal.board, bowl, limits, deadline).value;
                children.sizes[bowl] += SIZE_A_STONE * shortfall.clamp(0, STONE * MOST_STONES) / STONE;
                least = least.min(children.sizes[bowl]);
            }
        }
        (search.nodes - nodes_before) / NODES_A_NODE
    }
}
