//! Works out the answer to one query.

use std::time::Duration;

use super::{Query, Settings, Solution, Worth};
use crate::{
    board::{Board, Bowl, WideBoard},
    book::Oracle,
    rules::Position,
    search::proof::{Bounds, SECONDS_A_NODE, WHOLE, Watcher, Window},
    system::clock::{Clock, Deadline},
};

/// A proof is not begun if it is likely to need this many times the CPU allowed.
const HOPELESS: f64 = 100.0;

pub(super) struct Analysis<'a> {
    oracle: &'a mut Oracle,
    query: &'a Query,
    depth: Option<u32>,
}

impl Analysis<'_> {
    pub(super) fn solve(
        oracle: &mut Oracle,
        settings: &Settings,
        position: &Position,
        query: &Query,
        clock: Clock,
    ) -> Solution {
        let (began, nodes) = (clock.now(), oracle.nodes());
        let deadline = Deadline::after(clock, query.budget, query.cancel.clone());
        let mut analysis = Analysis { oracle, query, depth: settings.depth };
        let worth = Worth::proven(position.lead(), Bounds::exactly(0));
        let mut solution = Solution {
            worth,
            best: None,
            moves: Vec::new(),
            line: Vec::new(),
            nodes: 0,
            cpu: Duration::ZERO,
        };
        match (position.is_over(), query.pie) {
            (true, _) => {}
            (false, true) => analysis.openings(position, &mut solution, &deadline),
            (false, false) => analysis.position(position, &mut solution, &deadline),
        }
        Solution { nodes: oracle.nodes() - nodes, cpu: clock.now() - began, ..solution }
    }

    fn position(&mut self, position: &Position, solution: &mut Solution, deadline: &Deadline) {
        let (board, lead) = (Board::wide(position), position.lead());
        let (worth, best) =
            self.best(position, &deadline.share(if self.query.all_moves { 0.5 } else { 1.0 }));
        (solution.worth, solution.best) = (worth, Some(best.place(position)));
        if self.query.all_moves {
            for (left, bowl) in (1..=board.moves().count()).rev().zip(board.moves()) {
                let worth =
                    self.one_move(board, bowl, lead, &deadline.share(1.0 / (0.5 + left as f64 / 2.0)));
                solution.moves.push((bowl.place(position), worth));
            }
            solution.agree_with_moves();
        }
        if self.query.line {
            solution.line = self.line(*position, solution, deadline);
        }
    }

    /// Under the pie rule the opponent takes the better side, so an opening is worth minus its distance from a draw.
    fn openings(&mut self, start: &Position, solution: &mut Solution, deadline: &Deadline) {
        let bowls = start.legal_moves();
        for (left, &bowl) in (1..=bowls.len()).rev().zip(&bowls) {
            let after = start.play_pie_opening(bowl, self.oracle.rules.capture()).expect("the move is legal");
            let Worth { value, lower, upper } = match after.is_over() {
                true => Worth::proven(after.lead(), Bounds::exactly(0)),
                false => self.best(&after, &deadline.share(1.0 / left as f64)).0,
            };
            let worth =
                Worth { value: -value.abs(), lower: lower.min(-upper), upper: (-lower).min(upper).min(0) };
            solution.moves.push((bowl, worth));
        }
        let stones = start.stones() as i32;
        solution.worth = Worth { value: 0, lower: -stones, upper: stones };
        solution.agree_with_moves();
        solution.line.extend(solution.best.filter(|_| self.query.line));
        solution.moves.retain(|_| self.query.all_moves);
    }

    /// The gains that are wanted exactly.
    fn window(&self, lead: i32) -> Window {
        if self.query.outcome { (-1 - lead, 1 - lead) } else { WHOLE }
    }

    /// The part of the time that a proof of the board gets: none if it cannot finish.
    fn for_proof(&self, board: WideBoard, deadline: &Deadline) -> Deadline {
        let is_too_short = |left: Duration| self.oracle.likely_seconds(board) > HOPELESS * left.as_secs_f64();
        deadline.share(if deadline.left().is_some_and(is_too_short) { 0.0 } else { 0.85 })
    }

    fn best(&mut self, position: &Position, deadline: &Deadline) -> (Worth, Bowl) {
        let (board, lead) = (Board::wide(position), position.lead());
        if let Some(depth) = self.depth {
            let estimate = self.oracle.search(board, depth, deadline);
            return (Worth::estimated(lead, Bounds::widest(board), estimate), estimate.best);
        }
        let watched = self.oracle.rules.packed(board).zip(self.query.progress.clone());
        self.oracle.watch(watched.map(|(board, tell)| Watcher { board, lead, tell }));
        let window = self.window(lead);
        let mut bounds = self.oracle.prove_within(board, window, &self.for_proof(board, deadline));
        // A proof that did not finish leaves next to no bounds, where easier ones are cheap.
        if let Some(left) = deadline.left().filter(|_| !bounds.settles(window)) {
            let nodes = left.as_secs_f64() / SECONDS_A_NODE;
            bounds = self.oracle.bracket(board, nodes / 4.0, &deadline.share(0.5));
        }
        if bounds.is_exact()
            && let Some(best) = self.oracle.move_reaching(board, bounds.lower, deadline)
        {
            return (Worth::proven(lead, bounds), best);
        }
        if self.query.outcome && bounds.settles(window) {
            let guess = self.oracle.guess(board, deadline);
            let wins = |&bowl: &Bowl| self.oracle.known_after(board, bowl).lower >= window.1;
            let best = match bounds.lower >= window.1 && !wins(&guess.best) {
                true => self.oracle.move_reaching(board, window.1, deadline),
                false => Some(guess.best),
            };
            if let Some(best) = best {
                return (Worth::estimated(lead, bounds, guess), best);
            }
        }
        let estimate = self.oracle.estimate(board, deadline, |_| true);
        (Worth::estimated(lead, bounds, estimate), estimate.best)
    }

    fn one_move(&mut self, board: WideBoard, bowl: Bowl, lead: i32, deadline: &Deadline) -> Worth {
        let (child, gain) = self.oracle.rules.child(board, bowl);
        if let Some(depth) = self.depth {
            let estimate = self.oracle.search_after(board, bowl, depth, deadline);
            return Worth::estimated(lead, Bounds::widest(child).before(gain), estimate);
        }
        let window = self.window(lead);
        let bounds = self.oracle.prove_after(board, bowl, window, &self.for_proof(board, deadline));
        match bounds.settles(window) {
            _ if bounds.is_exact() => Worth::proven(lead, bounds),
            true => {
                let guess = gain.plus(self.oracle.guess(child, deadline).stones());
                Worth { value: lead + guess.clamp(bounds.lower, bounds.upper), ..Worth::proven(lead, bounds) }
            }
            false => Worth::estimated(lead, bounds, self.oracle.estimate_after(board, bowl, deadline)),
        }
    }

    fn line(&mut self, mut position: Position, solution: &Solution, deadline: &Deadline) -> Vec<usize> {
        let (side, capture) = (position.mover(), self.oracle.rules.capture());
        let (mut line, mut next) = (Vec::new(), solution.best);
        while let Some((bowl, after)) = next.and_then(|bowl| Some((bowl, position.play(bowl, capture).ok()?)))
        {
            line.push(bowl);
            position = after;
            if position.is_over() || !solution.worth.is_exact() || self.depth.is_some() {
                break;
            }
            let margin = if position.mover() == side { solution.worth.value } else { -solution.worth.value };
            let best = self.oracle.move_reaching(Board::wide(&position), margin - position.lead(), deadline);
            next = best.map(|best| best.place(&position));
        }
        line
    }
}
