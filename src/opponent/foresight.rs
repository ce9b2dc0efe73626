//! The expected result of each move against a belief, several turns ahead.
//!
//! The models travel down the tree with their weights. At the opponent's boards they part by the moves
//! that they would play; at ours, the move that is best for those who came is taken. A model stops, and
//! counts the board's estimated value, once its weight no longer pays for imitating it. Each pass lowers
//! that price, until the time is up.

use super::{
    belief::{Belief, Chances, Model},
    notes::{Notes, best_of, imitation_nodes},
};
use crate::{
    book::Oracle,
    rules::{Board, MAX_BOWLS},
    system::clock::Deadline,
};

/// A win is worth this many stones more than a draw.
const WIN_BONUS: f32 = 3.0;
/// The most stones that one of our later moves may seem to lose and still be looked at.
const WIDEST_STAKE: f32 = 5.0;
/// Each stone that such a move seems to lose lowers the attention that it gets by this power of e.
const FADING: f32 = 0.35;
/// The fewest nodes that judging one board's moves takes.
const JUDGING_NODES: f32 = 2500.0;
/// Below this many stones in play nobody errs much.
const PLAIN_STONES: f32 = 8.0;

/// A board in the tree, with our lead in the kalahs.
#[derive(Clone, Copy)]
struct Place {
    board: Board,
    ours: bool,
    lead: f32,
    /// Our final margin from here, as estimated before the board's own moves are judged.
    value: f32,
}

pub struct Foresight<'a> {
    pub oracle: &'a mut Oracle,
    pub notes: &'a mut Notes,
    pub deadline: &'a Deadline,
    /// The least value that our later moves may have.
    pub floor: f32,
    /// The weight that pays for one node in this pass.
    price: f32,
    /// Whether a lower price would have gone further.
    stopped_short: bool,
}

impl<'a> Foresight<'a> {
    pub fn new(
        oracle: &'a mut Oracle,
        notes: &'a mut Notes,
        floor: i32,
        deadline: &'a Deadline,
    ) -> Foresight<'a> {
        Foresight { oracle, notes, deadline, floor: floor as f32, price: 0.0, stopped_short: true }
    }

    /// The expected utility of each of `bowls`, by the last pass that finished; none if none did.
    pub fn weigh(
        mut self,
        board: Board,
        lead: i32,
        bowls: &[usize],
        belief: &Belief,
        most_nodes: u64,
    ) -> Option<Vec<f32>> {
        const LOWEST_PRICE: f32 = 1e-10;
        let root = Place { board, ours: true, lead: lead as f32, value: 0.0 };
        let (mut weighed, mut last_pass) = (None, self.deadline.left());
        let first_node = self.nodes();
        self.price = 0.5 / JUDGING_NODES;
        while std::mem::take(&mut self.stopped_short)
            && self.price > LOWEST_PRICE
            && self.nodes() - first_node < most_nodes
        {
            let gains = self.notes.gains(self.oracle, board, JUDGING_NODES, self.deadline);
            let pass =
                bowls.iter().map(|&bowl| self.expected(self.after(root, bowl, &gains), &belief.0, 1.0));
            let Some(pass) = pass.collect() else { break };
            if self.deadline.passed() && weighed.is_some() {
                break;
            }
            weighed = Some(pass);
            self.price /= 1.6;
            // A pass that cannot finish is wasted.
            let left = self.deadline.left();
            if left.zip(last_pass).is_some_and(|(left, before)| left < before.saturating_sub(left)) {
                break;
            }
            last_pass = left;
        }
        weighed
    }

    fn nodes(&self) -> u64 {
        self.oracle.nodes() + self.notes.imitator.nodes
    }

    fn after(&self, place: Place, bowl: usize, gains: &Chances) -> Place {
        let (board, gain) = self.oracle.rules.child(place.board, bowl);
        let sign = if place.ours { 1.0 } else { -1.0 };
        Place {
            board,
            ours: place.ours != gain.passed,
            lead: place.lead + sign * gain.net as f32,
            value: place.lead + sign * gains[bowl],
        }
    }

    /// The sum over models of weight times utility. `heed` is how much this line of ours matters.
    fn expected(&mut self, place: Place, models: &[(Model, f32)], heed: f32) -> Option<f32> {
        let weight: f32 = models.iter().map(|(_, weight)| weight).sum();
        if place.board.is_over() || heed * weight < self.price * JUDGING_NODES {
            self.stopped_short |= !place.board.is_over();
            return Some(models.iter().map(|(model, weight)| weight * utility(place, model)).sum());
        }
        if self.deadline.passed() || self.notes.is_full() {
            return None;
        }
        // More care goes where more weight is, since the best of many rough estimates is mostly luck.
        let care = (0.5 * heed * weight / self.price).max(JUDGING_NODES);
        let gains = self.notes.gains(self.oracle, place.board, care, self.deadline);
        if place.ours {
            self.our_turn(place, &gains, models, heed)
        } else {
            self.their_turn(place, &gains, models, heed)
        }
    }

    fn our_turn(&mut self, place: Place, gains: &Chances, models: &[(Model, f32)], heed: f32) -> Option<f32> {
        let best = best_of(gains);
        let floor = if place.lead + best > 1.0 { self.floor.max(1.5) } else { self.floor };
        // Half a step of slack, since these are estimates.
        let least = (floor - 0.75 - place.lead).max(best - WIDEST_STAKE).min(best);
        let mut most = f32::NEG_INFINITY;
        for bowl in place.board.moves().filter(|&bowl| gains[bowl] >= least) {
            let heed = heed * 0.9 * (-FADING * (best - gains[bowl])).exp();
            most = most.max(self.expected(self.after(place, bowl, gains), models, heed)?);
        }
        Some(most)
    }

    fn their_turn(
        &mut self,
        place: Place,
        gains: &Chances,
        models: &[(Model, f32)],
        heed: f32,
    ) -> Option<f32> {
        let best = best_of(gains);
        let (losses, judged) = (gains.map(|gain| best - gain), Place { value: place.lead - best, ..place });
        let mut parted: [Vec<(Model, f32)>; MAX_BOWLS] = Default::default();
        let mut total = 0.0;
        for alike in models.chunk_by(|a, b| a.0.habit == b.0.habit) {
            let weight: f32 = alike.iter().map(|(_, weight)| weight).sum();
            let choice = match alike[0].0.habit {
                _ if place.board.moves().count() == 1 => None,
                Some(habit)
                    if heed * weight
                        < self.price * imitation_nodes(habit, place.board).max(JUDGING_NODES / 50.0) =>
                {
                    self.stopped_short = true;
                    total += alike.iter().map(|(model, weight)| weight * utility(judged, model)).sum::<f32>();
                    continue;
                }
                Some(habit) => Some(self.notes.best_moves(place.board, habit, self.deadline)?),
                None => None,
            };
            for &(model, weight) in alike {
                let chances = model.chances(&losses, choice);
                for bowl in place.board.moves().filter(|&bowl| chances[bowl] > 0.0) {
                    parted[bowl].push((model, weight * chances[bowl]));
                }
            }
        }
        for bowl in place.board.moves() {
            total += self.expected(self.after(place, bowl, gains), &parted[bowl], heed)?;
        }
        Some(total)
    }
}

/// The margin expected against a model, and a little more for a win. What the model will yet give away
/// is counted, or lines that were followed further would look better for that alone.
fn utility(place: Place, model: &Model) -> f32 {
    let stones = place.board.stones() as f32;
    // A game with one side nearly bare is soon over, however many stones the other has.
    let length = stones / 2.0 + ((place.board.mine.total() * place.board.theirs.total()) as f32).sqrt();
    let margin = place.value + model.generosity() * (length - PLAIN_STONES).max(0.0);
    margin + WIN_BONUS * margin / (margin.abs() + 0.5 + stones / 8.0)
}
