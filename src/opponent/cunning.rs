//! Chooses, among the moves proven to keep the promise, the one expected to do best.

use fastrand::Rng;

use super::{
    belief::Belief,
    fixed_depth::{Habit, Imitator},
    foresight::{Foresight, LAB, Notes, best_of, imitation_nodes},
};
use crate::{
    book::Oracle,
    rules::{Board, Rules},
    search::proof::affordable_bytes,
    system::clock::Deadline,
};

/// Moves expected within this many stones of each other are chosen between by the seed.
const VARIETY: f32 = 0.1;

pub struct Cunning {
    belief: Belief,
    notes: Notes,
    memo_bytes: usize,
    /// The opponent's moves that the belief has not taken in yet.
    unseen: Vec<(Board, usize)>,
}

impl Cunning {
    pub fn new(rules: Rules, memory: usize) -> Cunning {
        let notes = Notes::new(Imitator::new(rules), memory / 2);
        Cunning { belief: Belief::prior(), notes, memo_bytes: memory / 3, unseen: Vec::new() }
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

    /// The moves that may gain at least `least`, the most promising first, with their expected utility.
    pub fn rank(
        &mut self,
        oracle: &mut Oracle,
        board: Board,
        lead: i32,
        least: i32,
        floor: i32,
        deadline: &Deadline,
    ) -> Vec<(usize, f32)> {
        let proofs = deadline.share(0.35);
        let mut bowls: Vec<usize> = board.moves().rev().collect();
        bowls.retain(|&bowl| oracle.move_reaches(board, bowl, least, &proofs.share(0.5)) != Some(false));
        if bowls.len() < 2 {
            return bowls.into_iter().map(|bowl| (bowl, 0.0)).collect();
        }
        self.notes.forget_before(board);
        let guessed = self.notes.gains(oracle, board);
        // The tree runs on estimates; where a proof is cheap, it corrects them at the root.
        let errors: Vec<f32> = bowls
            .iter()
            .map(|&bowl| {
                let proven = oracle.prove_after(board, bowl, &proofs.share(0.5));
                guessed[bowl].clamp(proven.lower as f32, proven.upper as f32) - guessed[bowl]
            })
            .collect();
        self.notes.imitator.memo.grow(self.memo_bytes.min(affordable_bytes(deadline.left(), 0.05) as usize));
        self.catch_up(oracle, &deadline.share(0.35));
        let weighed =
            Foresight::new(oracle, &mut self.notes, floor, deadline).weigh(board, lead, &bowls, &self.belief);
        if std::env::var("VERBOSE").is_ok() {
            let mut b = self.belief.0.clone();
            b.sort_by(|a, b| b.1.total_cmp(&a.1));
            eprintln!(
                "{} stones lead {lead} {bowls:?} guessed {:?} err {errors:.1?} weighed {weighed:.1?}\n   {:.2?}",
                board.stones(),
                &guessed[..6],
                b[..3]
                    .iter()
                    .map(|(m, w)| (m.habit.map(|h| (h.depth, h.side_weight)), m.ties, m.slips, m.temper, w))
                    .collect::<Vec<_>>()
            );
        }
        let corrected =
            weighed.into_iter().flatten().zip(errors).map(|(utility, error)| utility + LAB.trust * error);
        let mut ranked: Vec<(usize, f32)> = bowls.into_iter().zip(corrected).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// Reorders moves that are nearly as good as each other.
    pub fn vary(ranked: &mut [(usize, f32)], random: &mut Rng) {
        ranked.iter_mut().for_each(|(_, utility)| *utility += VARIETY * random.f32());
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    }

    fn catch_up(&mut self, oracle: &mut Oracle, deadline: &Deadline) {
        let unseen = std::mem::take(&mut self.unseen);
        for (left, &(board, bowl)) in (1..=unseen.len()).rev().zip(&unseen) {
            if !deadline.passed() {
                self.learn(oracle, board, bowl, &deadline.share(1.0 / left as f64));
            }
        }
    }

    /// Asks the habits in order of weight for their cost, and guesses for those that there is no time for.
    fn learn(&mut self, oracle: &mut Oracle, board: Board, bowl: usize, deadline: &Deadline) {
        let gains = self.notes.gains(oracle, board);
        let losses = gains.map(|gain| best_of(&gains) - gain);
        let mut habits: Vec<(Habit, f32)> = (self.belief.0.chunk_by(|a, b| a.0.habit == b.0.habit))
            .filter_map(|alike| Some((alike[0].0.habit?, alike.iter().map(|(_, weight)| weight).sum())))
            .map(|(habit, weight): (Habit, f32)| (habit, weight.sqrt() / imitation_nodes(habit, board)))
            .filter(|&(_, urgency)| urgency > 1e-8)
            .collect();
        habits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let asked: Vec<_> = habits
            .into_iter()
            .map_while(|(habit, _)| {
                (!deadline.passed()).then(|| Some((habit, self.notes.best_moves(board, habit, deadline)?)))?
            })
            .collect();
        self.belief.update(|model| {
            let best = asked.iter().find(|&&(habit, _)| Some(habit) == model.habit).map(|&(_, best)| best);
            model.chances(&losses, best)[bowl]
        });
    }
}
