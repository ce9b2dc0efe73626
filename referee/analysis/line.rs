//! The losses of a whole game, with the pie rule's opening and swap.

use kalah::{Capture, Position, Side};
use serde::Serialize;

use super::loss::{Evaluation, Loss, Value};
use crate::{
    game::History,
    session::{Move, Ply},
};

/// A game as it was played.
pub(crate) struct Line<'a> {
    pub plies: &'a [Ply],
    pub capture: Capture,
    /// Whether the first move was an opening under the pie rule. Without that, a swap is still judged, but the
    /// moves before it are ordinary ones.
    pub pie: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct ReviewedMove {
    /// The side on which it was made.
    pub side: Side,
    #[serde(flatten)]
    pub loss: Loss,
    /// Its place among the plies.
    #[serde(skip)]
    pub at: usize,
    #[serde(skip)]
    pub ply: Ply,
}

/// Values a position for its mover as if there were no pie rule; none if that is not known yet.
pub(crate) type Evaluate<'a> = dyn FnMut(&Position) -> Option<Evaluation> + 'a;

impl Line<'_> {
    /// The plies that stand.
    pub(crate) fn of(history: &History) -> Line<'_> {
        Line { plies: history.standing(), capture: history.capture(), pie: history.has_pie_opening() }
    }

    /// The moves of `players`, in order. `evaluate` may be asked twice about a position. It gets the last
    /// first, since what a solver learns there helps with the earlier ones.
    pub(crate) fn review(&self, players: &[Side], evaluate: &mut Evaluate) -> Option<Vec<ReviewedMove>> {
        let mut reviewed = Vec::new();
        for (at, &ply) in self.plies.iter().enumerate().rev().filter(|(_, ply)| players.contains(&ply.by)) {
            reviewed.push(ReviewedMove { side: ply.before.mover(), loss: self.loss(at, evaluate)?, at, ply });
        }
        reviewed.reverse();
        Some(reviewed)
    }

    pub(crate) fn loss(&self, at: usize, evaluate: &mut Evaluate) -> Option<Loss> {
        let Ply { before, played, after, .. } = self.plies[at];
        let side = if played == Move::Swap { before.mover().other() } else { before.mover() };
        let kept = self.evaluate(at + 1, &after, evaluate)?.value.seen_by(side, after.mover());
        let before = match played {
            Move::Swap => evaluate_for(&before, true, evaluate)?,
            Move::Sow(_) => self.evaluate(at, &before, evaluate)?,
        };
        Some(Loss::of(played, before, kept))
    }

    /// Values `position`, which follows the first `at` plies, for its mover.
    pub(crate) fn evaluate(
        &self,
        at: usize,
        position: &Position,
        evaluate: &mut Evaluate,
    ) -> Option<Evaluation> {
        if !self.pie || at > 0 || position.is_over() {
            return evaluate_for(position, self.pie && at == 1, evaluate);
        }
        let openings = self.openings(position, evaluate)?;
        let &(best, Value { margin, .. }) = openings.iter().max_by_key(|(_, value)| value.margin)?;
        let exact = openings.iter().all(|(_, value)| value.exact);
        Some(Evaluation { value: Value { margin, exact }, best: Some(Move::Sow(best)) })
    }

    /// What each first move under the pie rule leaves to its maker.
    pub(crate) fn openings(&self, start: &Position, evaluate: &mut Evaluate) -> Option<Vec<(usize, Value)>> {
        let valued = |bowl| {
            let after = start.play_pie_opening(bowl, self.capture).ok()?;
            Some((bowl, evaluate_for(&after, true, evaluate)?.value.seen_by(start.mover(), after.mover())))
        };
        start.legal_moves().into_iter().map(valued).collect()
    }
}

/// A mover who may swap takes the better side. Only MAX ever may.
fn evaluate_for(position: &Position, may_swap: bool, evaluate: &mut Evaluate) -> Option<Evaluation> {
    if position.is_over() {
        let value = Value { margin: position.margin(position.mover()), exact: true };
        return Some(Evaluation { value, best: None });
    }
    let plain = evaluate(position)?;
    let swap =
        Evaluation { value: Value { margin: -plain.value.margin, ..plain.value }, best: Some(Move::Swap) };
    Some(if may_swap && position.mover() == Side::Max && plain.value.margin < 0 { swap } else { plain })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use kalah::{Query, Settings, Solver};

    use super::*;

    /// Whatever is played, a player ends with the game's value, less its own losses, plus the other's.
    #[test]
    fn the_losses_of_both_players_explain_the_result() {
        let (capture, mut random) = (Capture::Empty, fastrand::Rng::with_seed(1));
        let mut solver = Solver::new(&Settings::default()).unwrap();
        let mut evaluate = |position: &Position| Some((&solver.solve(position, &Query::default())).into());
        for (pie, swapped) in [(false, false), (true, false), (true, true)].repeat(30) {
            let (mut position, mut plies) = (Position::start(4, 3).unwrap(), Vec::new());
            while let Some(bowl) = random.choice(position.legal_moves()) {
                let (played, after) = match plies.len() {
                    0 if pie => (Move::Sow(bowl), position.play_pie_opening(bowl, capture).unwrap()),
                    1 if swapped => (Move::Swap, position),
                    _ => (Move::Sow(bowl), position.play(bowl, capture).unwrap()),
                };
                let by = if swapped && plies.len() > 1 { position.mover().other() } else { position.mover() };
                plies.push(Ply { before: position, played, after, by, cpu: Duration::ZERO });
                position = after;
            }
            let line = Line { plies: &plies, capture, pie };
            let [opener, other] = Side::BOTH.map(|player| line.review(&[player], &mut evaluate).unwrap());
            let lost = |moves: &[ReviewedMove]| moves.iter().map(|made| made.loss.lost).sum::<i32>();
            let result = position.margin(if swapped { Side::Max } else { Side::Min });
            assert_eq!(
                result,
                opener[0].loss.value - lost(&opener) + lost(&other),
                "{pie} {swapped} {plies:?}"
            );
            assert!(!pie || opener[0].loss.value <= 0);
            assert_eq!(other[0].loss.played == Move::Swap, swapped);
        }
    }
}
