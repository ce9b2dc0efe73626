//! How a player decides: by a proof where one fits its time, and otherwise by a depth-limited search.
//!
//! A built-in opponent has no budget. It is limited by nodes and depth, so that its games repeat exactly.

use std::time::Duration;

use fastrand::Rng;

use super::{
    Settings, Worth,
    levels::{Handicap, quick_depth},
};
use crate::{
    board::{Board, Bowl, WideBoard},
    book::Oracle,
    eval::STONE,
    opponent::{Cunning, CunningTime},
    rules::Position,
    search::{
        depth_limited::Estimate,
        proof::{Bounds, SECONDS_A_NODE, WHOLE},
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
/// With less time for a move, a floor from the book would bind the player to moves that it cannot check against better ones.
const LEAST_TIME_FOR_FLOORS: Duration = Duration::from_secs(1);

/// A move, and what is known of it.
pub(super) struct Decision {
    pub bowl: Bowl,
    pub worth: Worth,
    pub depth: u32,
}

/// A gain that is proven though the value is not, and a move that keeps it.
#[derive(Clone, Copy)]
struct Floor {
    gain: i32,
    bowl: Bowl,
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
    /// The position after its last move, and the final margin that it is sure of from there.
    held: Option<(Position, i32)>,
}

impl Strategy {
    pub(super) fn new(mut settings: Settings, handicap: Option<Handicap>) -> Strategy {
        if let Some(handicap) = handicap {
            (settings.evaluation, settings.memory) = (handicap.evaluation, settings.memory.min(24));
        }
        let (random, cunning_left) = (Rng::with_seed(settings.seed), settings.cunning_time);
        Strategy { settings, handicap, random, cunning: None, cunning_left, proving: false, held: None }
    }

    /// Takes one of the `preferred` places if that is proven to be as good.
    pub(super) fn decide(
        &mut self,
        oracle: &mut Oracle,
        position: &Position,
        preferred: &[usize],
        time: &Deadlines,
    ) -> Decision {
        let floor = self.floor(oracle, position, time);
        let mut decision = self.think(oracle, position, floor, time);
        if self.proving {
            let deadline = time.this_move.share(0.2);
            decision.bowl =
                as_good(oracle, position, &decision, preferred, &deadline).unwrap_or(decision.bowl);
        }
        let after = position.play(decision.bowl.place(position), oracle.rules.capture()).ok();
        // With a risk of its own, a cunning player may have staked the floor.
        let is_kept = !self.proving || self.cunning.is_none() || self.settings.risk.is_none();
        self.held = after.zip(floor.filter(|_| is_kept).map(|floor| position.lead() + floor.gain));
        decision
    }

    /// What the book promises here, or has promised earlier in this game. It is proven again before any time goes
    /// to other work.
    fn floor(&self, oracle: &mut Oracle, position: &Position, time: &Deadlines) -> Option<Floor> {
        let (board, lead, left) =
            (Board::wide(position), position.lead(), time.game.left().and(time.this_move.left())?);
        let is_worth_it =
            |&gain: &i32| if self.settings.to_win { lead + gain > 0 } else { left >= LEAST_TIME_FOR_FLOORS };
        let is_full_strength = self.handicap.is_none() && self.settings.depth.is_none();
        let in_book =
            oracle.floor(board).map(|entry| entry.gain).filter(|gain| is_full_strength && is_worth_it(gain));
        let held = self.held.filter(|(after, _)| after.turn_to(position, oracle.rules.capture()).is_some());
        let gain = in_book.max(held.map(|(_, margin)| margin - lead))?;
        Some(Floor { gain, bowl: oracle.move_reaching(board, gain, &time.this_move.share(0.6))? })
    }

    /// A proof of the win, if the position seems won and that proof is likely to fit.
    fn prove_win(oracle: &mut Oracle, board: WideBoard, lead: i32, deadline: &Deadline) -> Option<Floor> {
        let (gain, seconds) = (1 - lead, deadline.left()?.as_secs_f64());
        let fits = oracle.likely_nodes_to_reach(board, gain, u32::MAX) * SECONDS_A_NODE <= seconds;
        let seems_won = fits && oracle.guess(board, deadline).stones() >= gain;
        Some(Floor { gain, bowl: seems_won.then(|| oracle.move_reaching(board, gain, deadline))?? })
    }

    /// Values a position at this player's strength, without choosing a move.
    pub(super) fn appraise(
        &mut self,
        oracle: &mut Oracle,
        position: &Position,
        time: &Deadlines,
    ) -> Appraisal {
        let (board, lead) = (Board::wide(position), position.lead());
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
            Some(depth) => search_to(
                self.handicap.map_or(depth, |_| quick_depth(depth, oracle.rules)),
                oracle,
                board,
                time,
            ),
            None => self.estimate(oracle, board, time),
        };
        let gain = (estimate.value as f32 / STONE as f32).clamp(bounds.lower as f32, bounds.upper as f32);
        let error = self.handicap.map_or(0.0, |handicap| handicap.error(&mut self.random));
        let worth = Worth::estimated(lead, bounds, estimate);
        Appraisal { worth, margin: lead as f32 + gain + error, depth: estimate.depth }
    }

    fn think(
        &mut self,
        oracle: &mut Oracle,
        position: &Position,
        floor: Option<Floor>,
        time: &Deadlines,
    ) -> Decision {
        let (board, lead) = (Board::wide(position), position.lead());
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
        let seeks_win = self.settings.to_win && floor.is_none() && !oracle.known(board).is_exact();
        let floor =
            if seeks_win { Strategy::prove_win(oracle, board, lead, &this_move.share(0.5)) } else { floor };
        let bounds = self.prove(oracle, board, time);
        let proven = bounds
            .is_exact()
            .then(|| oracle.move_reaching(board, bounds.lower, &this_move.share(0.5)))
            .flatten();
        self.proving = proven.is_some();
        if let Some(best) = proven {
            let bowl = match &mut self.cunning {
                Some(cunning) if Board::fits(position) => {
                    let held = floor.map(|floor| lead + floor.gain);
                    cunning.choose(oracle, position, bounds.lower, held, &mut self.random, &cunning_time)
                }
                _ if time.game.left().is_none() => self.any_best(oracle, board, bounds.lower, this_move),
                _ => None,
            };
            self.cunning_left = self.cunning_left.saturating_sub(cunning_time.spent());
            return Decision { bowl: bowl.unwrap_or(best), worth: Worth::proven(lead, bounds), depth: 0 };
        }
        // With a floor to keep, half the time is left for checking the estimated move against it.
        let parts = if floor.is_some() { 2 } else { 1 };
        let estimate = self.estimate(oracle, board, &time.part(parts, parts));
        let lower = floor.map_or(bounds.lower, |floor| bounds.lower.max(floor.gain));
        let mut decision = estimated(Bounds { lower, ..bounds }, estimate);
        // The estimated move gives way if it may break a floor, or if an unfinished proof refutes it.
        let promised = self.cunning.as_ref().and_then(Cunning::floor);
        let promised = promised.map(|margin| margin - lead).filter(|&need| need <= bounds.upper);
        let is_refuted = oracle.known_after(board, decision.bowl).upper < bounds.lower;
        let need = promised.max(is_refuted.then_some(bounds.lower)).max(floor.map(|floor| floor.gain));
        let for_check = time.capped(&time.game.share(self.settings.pace.fraction(board))).share(0.7);
        if let Some(need) = need
            && oracle.move_reaches(board, decision.bowl, need, &for_check) != Some(true)
        {
            let safe = oracle.move_reaching(board, need, &this_move.share(0.3));
            decision.bowl = safe.or(floor.map(|floor| floor.bowl)).unwrap_or(decision.bowl);
        }
        decision
    }

    /// One proof makes the rest of the game nearly free, so it gets much of the time where it is likely to finish.
    fn prove(&self, oracle: &mut Oracle, board: WideBoard, time: &Deadlines) -> Bounds {
        let this_move = &time.this_move;
        let Some(left) = time.game.left().and(this_move.left()).map(|left| left.as_secs_f64()) else {
            let is_quick = self.proving || oracle.likely_nodes(board) <= QUICK_PROOF_NODES as f64;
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
        board: WideBoard,
        gain: i32,
        deadline: &Deadline,
    ) -> Option<Bowl> {
        let mut bowls: Vec<Bowl> =
            board.moves().filter(|_| oracle.likely_nodes(board) <= VARIED_NODES).collect();
        self.random.shuffle(&mut bowls);
        bowls.into_iter().find(|&bowl| oracle.move_reaches(board, bowl, gain, deadline) == Some(true))
    }

    /// Iterative deepening, for as long as the pace allows.
    fn estimate(&self, oracle: &mut Oracle, board: WideBoard, time: &Deadlines) -> Estimate {
        if time.game.left().is_none() {
            let depth = quick_depth(QUICK_DEPTH, oracle.rules);
            return oracle.estimate(board, &time.this_move, |estimate| estimate.depth < depth);
        }
        let mut manager = TimeManager::new(self.settings.pace, board, &time.game);
        let deadline = time.capped(&manager.deadline);
        oracle.estimate(board, &deadline, |estimate| board.moves().count() > 1 && manager.go_on(estimate))
    }
}

fn search_to(depth: u32, oracle: &mut Oracle, board: WideBoard, time: &Deadlines) -> Estimate {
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
    let (board, best_gain) = (Board::wide(position), decision.worth.upper - position.lead());
    let need = oracle.prove_after(board, decision.bowl, WHOLE, deadline).upper.min(best_gain);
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
