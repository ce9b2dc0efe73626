//! How a player decides: by a proof where one fits its time, and otherwise by a depth-limited search.
//!
//! A built-in opponent has no budget. It is limited by nodes and depth, so that its games repeat exactly.

use std::time::Duration;

use fastrand::Rng;

use super::{Settings, Worth, levels::Handicap};
use crate::{
    board::{Board, Bowl},
    book::Oracle,
    eval::STONE,
    opponent::{Cunning, CunningTime},
    rules::Position,
    search::{
        depth_limited::Estimate,
        proof::{Bounds, likely_nodes},
        time_manager::TimeManager,
    },
    system::clock::Deadline,
};

/// A built-in opponent proves what is likely to take no more than this, and gives up at ten times as much.
const QUICK_PROOF_NODES: u64 = 3_000_000;
/// Up to this size of proof, it draws between its best moves.
const VARIED_NODES: f64 = 50_000.0;
/// How far it searches where it cannot prove.
const QUICK_DEPTH: u32 = 14;

/// A move, and what is known of it.
pub(super) struct Decision {
    pub bowl: Bowl,
    pub worth: Worth,
    pub depth: u32,
}

/// What a position is worth to its mover, as well as this player can tell.
pub(super) struct Appraisal {
    pub worth: Worth,
    /// The worth with the fraction of a stone that an estimate has, and with a weak level's error.
    pub margin: f32,
    pub depth: u32,
}

pub(super) struct Strategy {
    pub settings: Settings,
    handicap: Option<Handicap>,
    random: Rng,
    pub cunning: Option<Cunning>,
    /// What is left of [`Settings::cunning_time`].
    cunning_left: Duration,
    /// Whether the last position was proven, so that this one will be cheap.
    proving: bool,
}

impl Strategy {
    pub(super) fn new(mut settings: Settings, handicap: Option<Handicap>) -> Strategy {
        if let Some(handicap) = handicap {
            (settings.evaluation, settings.memory) = (handicap.evaluation, settings.memory.min(24));
        }
        let (random, cunning_left) = (Rng::with_seed(settings.seed), settings.cunning_time);
        Strategy { settings, handicap, random, cunning: None, cunning_left, proving: false }
    }

    /// Takes one of the `preferred` places if that is proven to be as good.
    pub(super) fn decide(
        &mut self,
        oracle: &mut Oracle,
        position: &Position,
        preferred: &[usize],
        time: &Deadlines,
    ) -> Decision {
        let mut decision = self.think(oracle, position, time);
        if self.proving {
            let deadline = time.this_move.share(0.2);
            decision.bowl =
                as_good(oracle, position, &decision, preferred, &deadline).unwrap_or(decision.bowl);
        }
        decision
    }

    /// Values a position at this player's strength, without choosing a move.
    pub(super) fn appraise(
        &mut self,
        oracle: &mut Oracle,
        position: &Position,
        time: &Deadlines,
    ) -> Appraisal {
        let (board, lead) = (Board::of(position), position.lead());
        let fixed_depth = self.settings.depth.or(self.handicap.map(|handicap| handicap.depth));
        let bounds = match fixed_depth {
            _ if board.is_over() => Bounds::exactly(0),
            Some(_) => Bounds::widest(board),
            None => self.prove(oracle, board, time),
        };
        if bounds.is_exact() {
            let worth = Worth::proven(lead, bounds);
            return Appraisal { worth, margin: worth.value as f32, depth: 0 };
        }
        let estimate = match fixed_depth {
            Some(depth) => search_to(depth, oracle, board, time),
            None => self.estimate(oracle, board, time),
        };
        let gain = (estimate.value as f32 / STONE as f32).clamp(bounds.lower as f32, bounds.upper as f32);
        let error = self.handicap.map_or(0.0, |handicap| handicap.error(&mut self.random));
        let worth = Worth::estimated(lead, bounds, estimate);
        Appraisal { worth, margin: lead as f32 + gain + error, depth: estimate.depth }
    }

    fn think(&mut self, oracle: &mut Oracle, position: &Position, time: &Deadlines) -> Decision {
        let (board, lead) = (Board::of(position), position.lead());
        let estimated = |bounds, estimate: Estimate| Decision {
            bowl: estimate.best,
            worth: Worth::estimated(lead, bounds, estimate),
            depth: estimate.depth,
        };
        if let Some(depth) = self.settings.depth {
            return estimated(Bounds::widest(board), search_to(depth, oracle, board, time));
        }
        if let Some(handicap) = self.handicap {
            let deadline = time.capped(&time.game.share(self.settings.pace.fraction(board)));
            let estimate = handicap.choose(board, oracle, &mut self.random, &deadline);
            return estimated(Bounds::widest(board), estimate);
        }
        let this_move = &time.this_move;
        let cunning_time = CunningTime::new(this_move, self.cunning_left, self.settings.cunning_time);
        let bounds = self.prove(oracle, board, time);
        let proven = bounds
            .is_exact()
            .then(|| oracle.move_reaching(board, bounds.lower, &this_move.share(0.5)))
            .flatten();
        self.proving = proven.is_some();
        if let Some(best) = proven {
            let bowl = match &mut self.cunning {
                Some(cunning) => {
                    cunning.choose(oracle, position, bounds.lower, &mut self.random, &cunning_time)
                }
                None if time.game.left().is_none() => self.any_best(oracle, board, bounds.lower, this_move),
                None => None,
            };
            self.cunning_left = self.cunning_left.saturating_sub(cunning_time.spent());
            return Decision { bowl: bowl.unwrap_or(best), worth: Worth::proven(lead, bounds), depth: 0 };
        }
        let mut decision = estimated(bounds, self.estimate(oracle, board, time));
        // The estimated move gives way if it may break the promised floor, or if an unfinished proof refutes it.
        let floor = self.cunning.as_ref().and_then(Cunning::floor);
        let promised = floor.map(|floor| floor - lead).filter(|&need| need <= bounds.upper);
        let is_refuted = oracle.known_after(board, decision.bowl).upper < bounds.lower;
        if let Some(need) = promised.max(is_refuted.then_some(bounds.lower))
            && oracle.move_reaches(board, decision.bowl, need, &this_move.share(0.2)) != Some(true)
        {
            decision.bowl = oracle.move_reaching(board, need, &this_move.share(0.3)).unwrap_or(decision.bowl);
        }
        decision
    }

    /// One proof makes the rest of the game nearly free, so it gets much of the time where it is likely to finish.
    fn prove(&self, oracle: &mut Oracle, board: Board, time: &Deadlines) -> Bounds {
        let this_move = &time.this_move;
        let Some(left) = time.game.left().and(this_move.left()).map(|left| left.as_secs_f64()) else {
            let is_quick = self.proving || likely_nodes(oracle.rules, board) <= QUICK_PROOF_NODES as f64;
            oracle.limit_nodes(10 * QUICK_PROOF_NODES);
            return if is_quick { oracle.prove(board, this_move) } else { oracle.known(board) };
        };
        let likely = oracle.likely_seconds(board);
        let share = match () {
            () if self.proving => 0.6,
            () if board.moves().count() == 1 && likely > 0.01 * left => 0.0,
            () if likely <= 0.15 * left => 0.5,
            () if likely <= 0.4 * left => 0.25,
            () => 0.0,
        };
        oracle.prove(board, &this_move.share(share))
    }

    /// A built-in opponent varies between equally good moves, where ruling out the others is cheap.
    fn any_best(
        &mut self,
        oracle: &mut Oracle,
        board: Board,
        gain: i32,
        deadline: &Deadline,
    ) -> Option<Bowl> {
        let mut bowls: Vec<Bowl> =
            board.moves().filter(|_| likely_nodes(oracle.rules, board) <= VARIED_NODES).collect();
        self.random.shuffle(&mut bowls);
        bowls.into_iter().find(|&bowl| oracle.move_reaches(board, bowl, gain, deadline) == Some(true))
    }

    /// Iterative deepening, for as long as the pace allows.
    fn estimate(&self, oracle: &mut Oracle, board: Board, time: &Deadlines) -> Estimate {
        if time.game.left().is_none() {
            return oracle.estimate(board, &time.this_move, |estimate| estimate.depth < QUICK_DEPTH);
        }
        let mut manager = TimeManager::new(self.settings.pace, board, &time.game);
        let deadline = time.capped(&manager.deadline);
        oracle.estimate(board, &deadline, |estimate| board.moves().count() > 1 && manager.go_on(estimate))
    }
}

fn search_to(depth: u32, oracle: &mut Oracle, board: Board, time: &Deadlines) -> Estimate {
    oracle.search(board, depth, &time.capped(&time.game.share(0.3)))
}

/// One of the `preferred` places that is proven to be as good as the decision, unless that is among them.
fn as_good(
    oracle: &mut Oracle,
    position: &Position,
    decision: &Decision,
    preferred: &[usize],
    deadline: &Deadline,
) -> Option<Bowl> {
    let preferred: Vec<Bowl> = preferred.iter().filter_map(|&place| Bowl::at(position, place)).collect();
    if preferred.is_empty() || preferred.contains(&decision.bowl) {
        return None;
    }
    let (board, best_gain) = (Board::of(position), decision.worth.upper - position.lead());
    let need = oracle.prove_after(board, decision.bowl, deadline).upper.min(best_gain);
    preferred.into_iter().find(|&bowl| oracle.move_reaches(board, bowl, need, deadline) == Some(true))
}

/// The most of a move's time that one search takes. The rest is for checking its result.
const MOST_FOR_A_SEARCH: f64 = 0.9;

/// The two limits on a player's move: the budget of the game, and the time for one move.
pub(super) struct Deadlines {
    pub(super) game: Deadline,
    /// Never later than `game`.
    pub(super) this_move: Deadline,
}

impl Deadlines {
    pub(super) fn new(game: Deadline, move_time: Option<Duration>) -> Deadlines {
        Deadlines { this_move: move_time.map_or_else(|| game.clone(), |time| game.within(time)), game }
    }

    /// Brings a deadline that was planned from the game's budget within the time for this move.
    pub(super) fn capped(&self, planned: &Deadline) -> Deadline {
        match self.this_move.left() {
            Some(left) => planned.within(left.mul_f64(MOST_FOR_A_SEARCH)),
            None => planned.clone(),
        }
    }

    /// The deadlines for one of `parts` equal tasks in this move, of which `left` are still to do.
    pub(super) fn part(&self, parts: usize, left: usize) -> Deadlines {
        Deadlines::new(self.game.share(1.0 / parts as f64), self.this_move.share(1.0 / left as f64).left())
    }
}
