//! The search of a fixed-depth opponent model: the regret that it sees in each move.
//!
//! Such a player counts a stone in its kalah as four and one on its own side as some weight, and looks a
//! number of moves ahead, extra turns counted. Its values do not depend on how it searches, so MTD(f) with a
//! transposition table finds them for a fraction of what they cost the player.

use crate::{
    board::{Board, Bowl, PACKED_BOWLS, Rules, Width},
    search::{
        depth_limited::{DepthEntry, DepthTranspositions},
        move_picker::{MovePicker, plain_score},
    },
    system::clock::Deadline,
};

const KALAH_STONE: i32 = 4;
const INFINITY: i32 = 30_000;
const NODES_BETWEEN_POLLS: u64 = 4096;
const LEAST_STORED_DEPTH: u32 = 3;

/// Regrets are capped at this.
const WIDEST_REGRET: i32 = 8 * KALAH_STONE;

/// How far each of the mover's bowls falls short of the best, in quarters of a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Regrets([u8; PACKED_BOWLS]);

impl Regrets {
    /// The moves that tie for best, a bit each.
    pub(super) fn best(self) -> u16 {
        (0..PACKED_BOWLS).map(|bowl| u16::from(self.0[bowl] == 0) << bowl).sum()
    }

    pub(super) fn stones(self, bowl: Bowl) -> f32 {
        f32::from(self.0[bowl]) / KALAH_STONE as f32
    }
}

/// The parameters of the model's search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FixedDepthModel {
    pub depth: u8,
    pub side_weight: u8,
}

pub(super) struct ModelSearch {
    rules: Rules,
    pub transpositions: DepthTranspositions,
    pub nodes: u64,
    next_poll: u64,
}

impl ModelSearch {
    pub(super) fn new(rules: Rules) -> ModelSearch {
        ModelSearch { rules, transpositions: DepthTranspositions::new(), nodes: 0, next_poll: 0 }
    }

    /// Tells only the best moves from the rest unless `graded`. None if the deadline passed.
    pub(super) fn regrets(
        &mut self,
        board: Board,
        fixed_depth: FixedDepthModel,
        graded: bool,
        deadline: &Deadline,
    ) -> Option<Regrets> {
        let (mut regrets, widest) = ([u8::MAX; PACKED_BOWLS], if graded { WIDEST_REGRET } else { 1 });
        self.each_regret(board, fixed_depth, widest, deadline, |bowl, regret| regrets[bowl] = regret)?;
        Some(Regrets(regrets))
    }

    /// The moves that tie for best, a bit each. None if the deadline passed.
    pub(super) fn best(
        &mut self,
        board: Board<impl Width>,
        model: FixedDepthModel,
        deadline: &Deadline,
    ) -> Option<u16> {
        let mut best = 0;
        self.each_regret(board, model, 1, deadline, |bowl, regret| {
            best |= u16::from(regret == 0) << bowl.index()
        })?;
        Some(best)
    }

    fn each_regret(
        &mut self,
        board: Board<impl Width>,
        fixed_depth: FixedDepthModel,
        widest: i32,
        deadline: &Deadline,
        mut tell: impl FnMut(Bowl, u8),
    ) -> Option<()> {
        let mut search = Search { model_search: self, weight: fixed_depth.side_weight, deadline };
        let depth = u32::from(fixed_depth.depth);
        let known = search
            .model_search
            .transpositions
            .find(board.key(), fixed_depth.side_weight)
            .map_or(0, |entry| u32::from(entry.depth));
        let mut value = 0;
        for depth in (known.min(depth - 1) + 1..=depth).filter(|shallower| (depth - shallower) % 4 == 0) {
            value = search.mtdf(board, depth, value)?;
        }
        for bowl in board.moves() {
            let mut most = value;
            while most > value - widest
                && let bound = search.after(board, bowl, depth, most)?
                && bound < most
            {
                most = bound;
            }
            tell(bowl, (value - most).min(widest) as u8);
        }
        Some(())
    }
}

struct Search<'a> {
    model_search: &'a mut ModelSearch,
    weight: u8,
    deadline: &'a Deadline,
}

impl Search<'_> {
    fn mtdf(&mut self, board: Board<impl Width>, depth: u32, mut guess: i32) -> Option<i32> {
        let (mut lower, mut upper) = (-INFINITY, INFINITY);
        while lower < upper {
            let need = guess.max(lower + 1);
            guess = self.test(board, depth, need)?;
            if guess < need { upper = guess } else { lower = guess }
        }
        Some(lower)
    }

    #[inline(always)]
    fn after(&mut self, board: Board<impl Width>, bowl: Bowl, depth: u32, need: i32) -> Option<i32> {
        let (child, gain) = self.model_search.rules.child(board, bowl);
        let gain = gain.scaled(KALAH_STONE);
        let rest = if depth == 1 || child.is_over() {
            i32::from(self.weight) * (child.mine.total() as i32 - child.theirs.total() as i32)
        } else {
            self.test(child, depth - 1, if gain.passed { gain.net - need + 1 } else { need - gain.net })?
        };
        Some(gain.plus(rest))
    }

    /// A fail-soft null-window search. A result of at least `need` is a lower bound on the value,
    /// and any other an upper bound.
    fn test<W: Width>(&mut self, board: Board<W>, depth: u32, need: i32) -> Option<i32> {
        let most_gain = KALAH_STONE * board.stones() as i32;
        if need > most_gain || need <= -most_gain {
            return Some(if need > most_gain { most_gain } else { -most_gain });
        }
        self.model_search.nodes += 1;
        let mut best = -INFINITY;
        if depth == 1 {
            for bowl in board.moves().rev() {
                best = best.max(self.after(board, bowl, 1, need)?);
                if best >= need {
                    break;
                }
            }
            return Some(best);
        }
        let mut entry = DepthEntry {
            key: board.key(),
            lower: -INFINITY as i16,
            upper: INFINITY as i16,
            depth: depth as u8,
            best: None,
            context: self.weight,
            complete: false,
        };
        if depth >= LEAST_STORED_DEPTH {
            if self.model_search.nodes >= self.model_search.next_poll {
                self.model_search.next_poll = self.model_search.nodes + NODES_BETWEEN_POLLS;
                if self.deadline.passed() {
                    return None;
                }
            }
            match self.model_search.transpositions.find(entry.key, self.weight) {
                Some(known) if known.depth == entry.depth => entry = known,
                Some(known) => entry.best = known.best,
                None => {}
            }
            if i32::from(entry.lower) >= need || i32::from(entry.upper) < need {
                return Some(i32::from(if i32::from(entry.lower) >= need {
                    entry.lower
                } else {
                    entry.upper
                }));
            }
        }
        let (mut picker, hint) = (MovePicker::<W>::new(), entry.best);
        if let Some(hint) = hint {
            best = self.after(board, hint, depth, need)?;
        }
        for bowl in board.moves().filter(|&bowl| best < need && Some(bowl) != hint) {
            let (child, gain) = self.model_search.rules.child(board, bowl);
            if depth > LEAST_STORED_DEPTH {
                self.model_search.transpositions.prefetch(child, self.weight);
            }
            picker.push(bowl, plain_score(bowl, child, gain));
        }
        while best < need
            && let Some(bowl) = picker.pop()
        {
            best = best.max(self.after(board, bowl, depth, need)?);
            if best >= need {
                entry.best = Some(bowl);
            }
        }
        if depth >= LEAST_STORED_DEPTH {
            *(if best >= need { &mut entry.lower } else { &mut entry.upper }) = best as i16;
            self.model_search.transpositions.store(entry);
        }
        Some(best)
    }
}
