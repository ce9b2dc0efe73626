//! The utility of a leaf, and the policy that turns the utilities of our moves into probabilities.

use super::{
    model::{ByBowl, softmax},
    tree::GameState,
};

/// A win is worth this many stones more than a draw.
const WIN_BONUS: f32 = 2.0;

/// The margin that an opponent with an error rate of 1 would lose from here on. It is about twice the stones
/// that perfect play would still bring it, and less as the board empties. Fitted to played games.
pub(super) fn losable_margin(state: GameState, value: f32) -> f32 {
    let stones = state.board.stones() as f32;
    let at_stake = stones - (value - state.lead as f32);
    (at_stake * (0.15 + stones / 45.0).min(1.3) - 1.5).max(0.0)
}

/// The expected final margin, with a bonus for a win. It includes the opponent's expected errors beyond the
/// leaf; otherwise deeper lines would look better only for being deeper.
pub(super) fn utility(state: GameState, value: f32, error_rate: f32) -> f32 {
    let margin = value + error_rate * losable_margin(state, value);
    margin + WIN_BONUS * margin / (margin.abs() + 0.5 + state.board.stones() as f32 / 8.0)
}

/// The probability of each of our moves.
///
/// The temperature is high in the first half of a game, and highest if it looks lost, so that an opponent cannot
/// repeat a winning line every time. Any higher, and the style does worse than perfect play against deep searches.
pub(super) fn move_probabilities(state: GameState, utilities: ByBowl) -> ByBowl {
    let best = utilities.into_iter().fold(f32::NEG_INFINITY, f32::max);
    let temperature = if state.is_early() { 0.4 + 0.2 / (1.0 + best.exp()) } else { 0.05 };
    softmax(utilities.map(|utility| utility / temperature))
}
