//! The search of big nodes. They are few, so each can afford to look up all its children first, and to be shared
//! between threads.

use super::{Outcome, ProofSearcher, forecast};
use crate::{
    board::{Bowl, PACKED_BOWLS},
    search::proof::{
        Children, Claim, lookahead,
        order::{BIT, Size},
    },
    system::vector::Vector,
};

/// From this size, a node has its moves valued, and keeps its first order until it is decided.
const LEAST_KEPT: Size = 13 * BIT;

impl<V: Vector> ProofSearcher<'_, V> {
    /// Answers from the tables, or searches and stores.
    #[inline(never)]
    pub(super) fn search_big(&mut self, claim: Claim, size: Size) -> Outcome {
        let (goal, nodes_before) = (claim.goal, self.nodes);
        let number = self.tables.number(goal.board);
        loop {
            let mut bounds = self.tables.look_up(goal.stones, number);
            if let Some(is_reached) = goal.decided_by(bounds) {
                return is_reached.into();
            }
            let open = self.path.len();
            self.path.extend(self.team.map(|_| (goal, number)));
            let found = self.try_big_moves(claim, size);
            self.path.truncate(open);
            if let Some(bowl) = found {
                bounds.narrow(goal.gain(), bowl.is_some());
                self.tables.store(goal.stones, number, bounds, self.nodes - nodes_before);
                return bowl.is_some().into();
            } else if self.team.is_none() || self.unwind_to != open + 1 {
                return Outcome::Stopped;
            }
        }
    }

    /// A move that reaches the goal, if there is one. None if the search was stopped.
    #[inline(never)]
    pub(super) fn try_big_moves(&mut self, claim: Claim, size: Size) -> Option<Option<Bowl>> {
        self.count_node().then_some(())?;
        let (mut children, mut numbers) = (Children::default(), [0; PACKED_BOWLS]);
        let found = self.expander.vector.enter(
            #[inline(always)]
            || self.expand_big(claim, &mut children, &mut numbers),
        );
        if found.is_some() {
            return Some(found);
        }
        self.order_big(claim, size, &mut children);

        // A move that another thread is busy with is put off, unless it is the first.
        let (mut found, mut put_off, mut is_first) = (None, Vec::new(), true);
        while found.is_none() {
            let (bowl, is_due) = match children.smallest() {
                Some(bowl) => (bowl, std::mem::take(&mut is_first)),
                None if put_off.is_empty() => break,
                None => (put_off.remove(0), true),
            };
            children.open.remove(bowl);
            let claimed = self.team.filter(|team| team.claim(numbers[bowl]));
            if self.team.is_some() && claimed.is_none() && !is_due {
                put_off.push(bowl);
                continue;
            }
            let succeeds =
                self.try_move(&children, bowl, forecast(children.sizes[bowl], claim.mover_wins, size));
            claimed.inspect(|team| team.release(numbers[bowl]));
            found = succeeds?.then_some(bowl);
        }
        if size >= LEAST_KEPT {
            self.kept.lock().remove(&claim.goal);
        }
        Some(found)
    }

    /// Expands a node, and closes the moves that the transposition table refutes. Returns one that is known to succeed.
    #[inline(always)]
    fn expand_big(
        &self,
        claim: Claim,
        children: &mut Children,
        numbers: &mut [u64; PACKED_BOWLS],
    ) -> Option<Bowl> {
        if let Some(bowl) =
            self.expander.expand(Claim { mover_wins: true, ..claim }, children, |_| true, |_| ())
        {
            return Some(bowl);
        }
        for bowl in children.open {
            numbers[bowl] = self.tables.prefetched_number(children.goal(bowl).board);
        }
        for bowl in children.open {
            let child = children.goal(bowl);
            match child.decided_by(self.tables.stored(child.stones, numbers[bowl])) {
                Some(is_reached) if children.succeeds(bowl, is_reached) => return Some(bowl),
                Some(_) => children.open.remove(bowl),
                None => {}
            }
        }
        None
    }

    fn order_big(&mut self, Claim { goal, mover_wins }: Claim, size: Size, children: &mut Children) {
        let is_kept = size >= LEAST_KEPT;
        if let Some(sizes) = is_kept.then(|| self.kept.lock().get(&goal).copied()).flatten() {
            children.sizes = sizes;
            return;
        }
        self.nodes += lookahead::correct(&self.expander, children, mover_wins, size);
        if is_kept {
            self.nodes += self.valuer.correct(self.tables.endgame, goal, children, size, self.deadline);
            children.sizes = *self.kept.lock().entry(goal).or_insert(children.sizes);
        }
    }
}
