//! What the end of a line is worth to a cunning player, and how it draws between its moves.

use super::{
    model::{ByBowl, softmax},
    tree::GameState,
};

/// A win is worth this many stones more than a draw.
const WIN_BONUS: f32 = 2.0;

/// The stones that an opponent of generosity 1 would yet give away: about what it stands to get of those in
/// play, twice over since they change sides, and less as the game grows plain. Fitted to played games.
pub(super) fn room_to_err(state: GameState, value: f32) -> f32 {
    let stones = state.board.stones() as f32;
    let at_stake = stones - (value - state.lead as f32);
    (at_stake * (0.15 + stones / 45.0).min(1.3) - 1.5).max(0.0)
}

/// The margin expected at the end of a line, and a little more for a win. What the opponent will yet give
/// away is counted, or lines that were followed further would look better for that alone.
pub(super) fn utility(state: GameState, value: f32, generosity: f32) -> f32 {
    let margin = value + generosity * room_to_err(state, value);
    margin + WIN_BONUS * margin / (margin.abs() + 0.5 + state.board.stones() as f32 / 8.0)
}

/// The chance that each of our moves is played.
///
/// They are spread through the first half of a game, and widest if it looks lost, so that one lucky line
/// does not win every time. Any wider, and it does worse than perfect play against deep opponents.
pub(super) fn draws(state: GameState, utilities: ByBowl) -> ByBowl {
    let best = utilities.into_iter().fold(f32::NEG_INFINITY, f32::max);
    // A move expected to do this many stones worse than another is drawn e times less often.
    let temperature = if state.is_early() { 0.4 + 0.2 / (1.0 + best.exp()) } else { 0.05 };
    softmax(utilities.map(|utility| utility / temperature))
}
