//! Chooses, among the moves proven to keep the promise, the one expected to do best.

use fastrand::Rng;

use super::{
    Promise,
    belief::{Belief, Chances, Model},
    fixed_depth::Habit,
    foresight::Foresight,
    notes::{Notes, best_of, imitation_nodes},
    prepared,
};
use crate::{
    book::Oracle,
    rules::{Board, Rules},
    search::proof::{Bounds, likely_nodes},
    system::clock::Deadline,
};

/// A move expected to do this many stones worse than another is drawn e times less often.
const VARIETY: f32 = 0.1;
/// The tables are sized for the proof, or for this many nodes for each second left if that is more.
const NODES_A_SECOND_LEFT: f64 = 3e5;

/// The nodes spent on judging a board of the game itself.
const CAREFUL_NODES: f32 = 50_000.0;
/// How much of an estimate's error at the root is still there at the ends of the lines below it.
const SHARED_ERROR: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub bowl: usize,
    /// What the move is proven to gain.
    pub sure_gain: i32,
    pub utility: f32,
}

pub struct Cunning {
    pub(super) belief: Belief,
    notes: Notes,
    /// The opponent's moves that the belief has not taken in yet.
    unseen: Vec<(Board, usize)>,
    risk: Option<u32>,
    pub promise: Option<Promise>,
    /// No further pass starts once one board has taken this many.
    pub(super) most_nodes: u64,
}

impl Cunning {
    pub fn new(rules: Rules, memory: usize, risk: Option<u32>) -> Cunning {
        let notes = Notes::new(rules, memory);
        Cunning {
            belief: Belief::prior(),
            notes,
            unseen: Vec::new(),
            risk,
            promise: None,
            most_nodes: u64::MAX,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.notes.imitator.nodes
    }

    /// Costs nothing yet, so that no CPU is used on the opponent's turn.
    pub fn observe(&mut self, board: Board, bowl: usize) {
        if board.moves().count() > 1 {
            self.unseen.push((board, bowl));
        }
    }

    /// The move for a board whose gain is proven; none if there is no time for more than the best one.
    pub fn choose(
        &mut self,
        oracle: &mut Oracle,
        board: Board,
        (lead, gain): (i32, i32),
        random: &mut Rng,
        game: &Deadline,
    ) -> Option<usize> {
        let promise = self.promise.get_or_insert(Promise::new(lead + gain, self.risk));
        let (least, floor) = (promise.least(lead + gain) - lead, promise.floor());
        // Off the book, every later move has to be proven with the time that is left.
        let left = game.left()?.as_secs_f64();
        if left < 0.02 + 3.0 * oracle.prover.likely_seconds(board) || board.moves().count() == 1 {
            return None;
        }
        let mut candidates = if oracle.book.is_empty() {
            Vec::new()
        } else {
            prepared::find(oracle.rules, board, lead, least)
        };
        let variety = if candidates.is_empty() { VARIETY } else { prepared::VARIETY };
        if candidates.is_empty() {
            oracle.prover.grow_for(
                board,
                likely_nodes(oracle.rules, board).max(left * NODES_A_SECOND_LEFT),
                &game.share(0.3),
            );
            let moves_left = 2.5 + 0.3 * f64::from(board.stones().saturating_sub(14));
            candidates = self.weigh(oracle, board, lead, least, floor, &game.share(1.3 / moves_left));
        }
        let mut gumbel_noise = || -(-random.f32().max(f32::MIN_POSITIVE).ln()).ln();
        candidates.iter_mut().for_each(|candidate| candidate.utility += variety * gumbel_noise());
        candidates.sort_by(|a, b| b.utility.total_cmp(&a.utility));
        let last_proofs = game.share(0.2);
        let mut is_safe = |it: &Candidate| {
            it.sure_gain >= least || oracle.move_reaches(board, it.bowl, least, &last_proofs) == Some(true)
        };
        candidates.into_iter().find(|candidate| is_safe(candidate)).map(|candidate| candidate.bowl)
    }

    /// The moves not proven to gain less than `least`. Later moves are to keep the margin above `floor`.
    pub(super) fn weigh(
        &mut self,
        oracle: &mut Oracle,
        board: Board,
        lead: i32,
        least: i32,
        floor: i32,
        deadline: &Deadline,
    ) -> Vec<Candidate> {
        let proofs = deadline.share(0.4);
        let mut bowls: Vec<usize> = board.moves().rev().collect();
        bowls.retain(|&bowl| oracle.move_reaches(board, bowl, least, &proofs.share(0.5)) != Some(false));
        if let [bowl] = bowls[..] {
            return vec![Candidate { bowl, sure_gain: oracle.known_after(board, bowl).lower, utility: 0.0 }];
        }
        self.notes.make_room(board, deadline);
        let guessed = self.notes.gains(oracle, board, CAREFUL_NODES, deadline);
        let proven: Vec<_> =
            bowls.iter().map(|&bowl| oracle.prove_after(board, bowl, &proofs.share(0.5))).collect();
        self.catch_up(oracle, &deadline.share(0.35));
        let weighed = Foresight::new(oracle, &mut self.notes, floor, deadline).weigh(
            board,
            lead,
            &bowls,
            &self.belief,
            self.most_nodes,
        );
        let candidate = |((bowl, proven), utility): ((usize, Bounds), f32)| {
            let error = guessed[bowl].clamp(proven.lower as f32, proven.upper as f32) - guessed[bowl];
            Candidate { bowl, sure_gain: proven.lower, utility: utility + SHARED_ERROR * error }
        };
        bowls.into_iter().zip(proven).zip(weighed.into_iter().flatten()).map(candidate).collect()
    }

    fn catch_up(&mut self, oracle: &mut Oracle, deadline: &Deadline) {
        let unseen = std::mem::take(&mut self.unseen);
        for (left, &(board, bowl)) in (1..=unseen.len()).rev().zip(&unseen) {
            if !deadline.passed() {
                let predictions = self.predict(oracle, board, &deadline.share(1.0 / left as f64));
                self.belief.update(&predictions, bowl);
            }
        }
    }

    /// The chances that each model gives the opponent's moves on a board. Habits are asked in order of their
    /// weight for their cost; for those that there is no time for, it is a guess.
    pub(super) fn predict(&mut self, oracle: &mut Oracle, board: Board, deadline: &Deadline) -> Vec<Chances> {
        const LEAST_URGENCY: f32 = 5e-8;
        let gains = self.notes.gains(oracle, board, CAREFUL_NODES, deadline);
        let losses = gains.map(|gain| best_of(&gains) - gain);
        let urgency = |(habit, weight): (Habit, f32)| (habit, weight.sqrt() / imitation_nodes(habit, board));
        let mut habits: Vec<_> =
            self.belief.habits().map(urgency).filter(|&(_, urgency)| urgency > LEAST_URGENCY).collect();
        habits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let ask = |(habit, _)| {
            (!deadline.passed()).then(|| Some((habit, self.notes.best_moves(board, habit, deadline)?)))?
        };
        let asked: Vec<_> = habits.into_iter().map_while(ask).collect();
        let best = |model: &Model| {
            asked.iter().find(|&&(habit, _)| Some(habit) == model.habit).map(|&(_, best)| best)
        };
        self.belief.0.iter().map(|(model, _)| model.chances(&losses, best(model))).collect()
    }
}
