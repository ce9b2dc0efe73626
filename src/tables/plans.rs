//! What moves do to all the sides of one total, as maps of columns. Each is made when first needed.

use std::{collections::BTreeMap, sync::OnceLock};

use super::{
    gather::{Gather, GatherBuilder},
    index::Index,
};
use crate::{
    board::{Bowl, Bowls, PACKED_BOWLS, Rules, Width},
    rules::Capture,
};

/// The sides that another's move leaves with one total.
pub(super) struct Reply {
    /// The stones captured from them.
    pub taken: u32,
    pub total: u32,
    pub gather: Gather,
}

/// Extra-turn moves that bank the same number of stones.
pub(super) struct ExtraTurn {
    pub banked: u8,
    /// What their laps drop on the waiting side.
    pub dropped: Bowls,
    pub total: u32,
    pub gather: Gather,
}

/// Moves that bank nothing, and so keep both totals.
pub(super) struct Quiet {
    /// The waiting side's bowl that must be empty, or the move is a capture.
    pub unless_taken_from: Option<Bowl>,
    pub gather: Gather,
}

pub(super) struct Plans {
    rules: Rules,
    index: &'static Index,
    pub total: u32,
    pub sides: Vec<Bowls>,
    /// By the number of stones dropped on the side.
    sown: Vec<OnceLock<Vec<Reply>>>,
    /// By whether a lap came first, then by the bowl captured.
    captured: [[OnceLock<Vec<Reply>>; PACKED_BOWLS]; 2],
    extra_turns: OnceLock<Vec<ExtraTurn>>,
    quiet: OnceLock<Vec<Quiet>>,
}

impl Plans {
    pub(super) fn new(rules: Rules, total: u32, most_stones: u32) -> Plans {
        let index = Index::of(rules.bowls());
        Plans {
            rules,
            index,
            total,
            sides: index.sides(total),
            sown: (total..=most_stones).map(|_| OnceLock::new()).collect(),
            captured: Default::default(),
            extra_turns: OnceLock::new(),
            quiet: OnceLock::new(),
        }
    }

    /// Where these sides go when a move drops stones on them and perhaps captures a bowl.
    #[inline(always)]
    pub(super) fn replies(&self, dropped: Bowls, captured: Option<Bowl>) -> &[Reply] {
        let cached = match captured {
            Some(bowl) => &self.captured[usize::from(!dropped.is_empty())][bowl],
            None => &self.sown[dropped.total() as usize],
        };
        cached.get_or_init(|| self.plan_replies(dropped, captured))
    }

    #[inline(always)]
    pub(super) fn extra_turns(&self) -> &[ExtraTurn] {
        self.extra_turns.get_or_init(|| self.plan_extra_turns())
    }

    #[inline(always)]
    pub(super) fn quiet(&self) -> &[Quiet] {
        self.quiet.get_or_init(|| self.plan_quiet())
    }

    fn plan_replies(&self, dropped: Bowls, captured: Option<Bowl>) -> Vec<Reply> {
        let total = self.total + dropped.total();
        let mut by_taken: Vec<GatherBuilder> = (0..=total).map(|_| GatherBuilder::default()).collect();
        for (column, &side) in self.sides.iter().enumerate() {
            let side = side + dropped;
            let lost = captured.map_or(Bowls::EMPTY, |bowl| Bowls::only(bowl, side.get(bowl)));
            let (rank, left) = self.index.rank(side - lost);
            by_taken[(total - left) as usize].add(column, rank);
        }
        let reply = |(taken, map): (u32, GatherBuilder)| {
            Some(Reply { taken, total: total - taken, gather: map.finish()? })
        };
        (0..).zip(by_taken).filter_map(reply).collect()
    }

    fn plan_extra_turns(&self) -> Vec<ExtraTurn> {
        let bowls = self.rules.bowls();
        let mut plans = Vec::new();
        for bowl in Bowl::all(bowls) {
            for stones in ((bowls - bowl.index()) as u32..=self.total).step_by(2 * bowls + 1) {
                let sowing = self.rules.sowing(bowl, stones);
                let mut map = GatherBuilder::default();
                for (column, &side) in
                    self.sides.iter().enumerate().filter(|(_, side)| side.get(bowl) == stones)
                {
                    map.add(column, self.index.rank(side - Bowls::only(bowl, stones) + sowing.mine).0);
                }
                let (banked, dropped) = (sowing.banked as u8, sowing.theirs);
                let total = self.total - u32::from(banked) - dropped.total();
                plans.extend(map.finish().map(|gather| ExtraTurn { banked, dropped, total, gather }));
            }
        }
        plans
    }

    fn plan_quiet(&self) -> Vec<Quiet> {
        let bowls = self.rules.bowls();
        let mut plans = Vec::new();
        for bowl in Bowl::all(bowls) {
            let mut maps = BTreeMap::<Option<Bowl>, GatherBuilder>::new();
            let stays_home = |side: Bowls| (1..(bowls - bowl.index()) as u32).contains(&side.get(bowl));
            for (column, &side) in self.sides.iter().enumerate().filter(|(_, side)| stays_home(**side)) {
                let sowing = self.rules.sowing(bowl, side.get(bowl));
                let after = side - Bowls::only(bowl, side.get(bowl)) + sowing.mine;
                let opposite = sowing.lone_landing(after).map(|landing| landing.opposite(bowls));
                if opposite.is_none() || self.rules.capture() == Capture::Opposite {
                    maps.entry(opposite).or_default().add(column, self.index.rank(after).0);
                }
            }
            let quiet = |(unless_taken_from, map): (_, GatherBuilder)| {
                Some(Quiet { unless_taken_from, gather: map.finish()? })
            };
            plans.extend(maps.into_iter().filter_map(quiet));
        }
        plans
    }
}
