//! The answer to `hint`.

use std::time::Duration;

use kalah::{Query, Solver};

use crate::{
    analysis::{Line, Value},
    game::History,
    session::{Offer, Turn},
};

const HINT_CPU: Duration = Duration::from_secs(5);

/// The best move, and what each move is worth. None if the game is over.
pub(super) fn advice(solver: &mut Solver, history: &History) -> Option<String> {
    let (Turn { position, offer, .. }, mut query) = (history.turn(), Query::default());
    let (best, moves): (usize, Vec<(usize, Value)>);
    let mut swap = None;
    if offer == Offer::Opening {
        query.budget = Some(HINT_CPU / position.bowls() as u32);
        let line = Line { plies: &[], capture: history.capture(), pie: true };
        moves = line.openings(&position, &mut |after| Some((&solver.solve(after, &query)).into()))?;
        best = moves.iter().max_by_key(|(_, value)| value.margin)?.0;
    } else {
        (query.all_moves, query.budget) = (true, Some(HINT_CPU));
        let solution = solver.solve(&position, &query);
        best = solution.best?;
        moves = solution.moves.iter().map(|&(bowl, worth)| (bowl, worth.into())).collect();
        let kept = Value::from(solution.worth);
        swap = (offer == Offer::Swap).then_some(Value { margin: -kept.margin, ..kept });
    }
    let advice =
        if swap.is_some_and(|swap| swap.margin > 0) { "swap".to_owned() } else { format!("play {best}") };
    let row = |name: &str, value: Value| {
        format!("\n  {name}: {:+} ({})", value.margin, if value.exact { "proven" } else { "estimated" })
    };
    let bowls: String = moves.iter().map(|&(bowl, value)| row(&format!("bowl {bowl:>2}"), value)).collect();
    let swap = swap.map(|value| row("swap   ", value)).unwrap_or_default();
    Some(format!("Hint: {advice}. Your final margin with best play:{bowls}{swap}"))
}
