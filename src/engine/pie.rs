//! A player's two decisions under the pie rule.

use super::{
    EngineError, Worth,
    player::{Choice, Player},
};
use crate::rules::Position;

impl Player {
    /// The move for [`Position::play_pie_opening`] that leaves the game nearest to even. The opponent will take
    /// the better side, so the choice's worth is never above zero.
    ///
    /// # Errors
    /// As [`Player::choose`].
    pub fn choose_pie_opening(&mut self, start: &Position) -> Result<Choice, EngineError> {
        let (openings, nodes) = self.with_oracle(start, |strategy, oracle, time| {
            let (bowls, capture) = (start.legal_moves(), oracle.rules.capture());
            let appraise = |(index, &bowl): (usize, &usize)| {
                let after = start.play_pie_opening(bowl, capture).expect("the move is legal");
                (bowl, strategy.appraise(oracle, &after, &time.part(bowls.len(), bowls.len() - index)))
            };
            bowls.iter().enumerate().map(appraise).collect::<Vec<_>>()
        })?;
        let (bowl, nearest) = (openings.iter())
            .min_by(|(_, a), (_, b)| a.margin.abs().total_cmp(&b.margin.abs()))
            .expect("the game is not over");
        let value = -nearest.worth.value.abs();
        let worth = match openings.iter().all(|(_, opening)| opening.worth.is_exact()) {
            true => Worth { value, lower: value, upper: value },
            false => Worth { value, lower: -(start.stones() as i32), upper: 0 },
        };
        Ok(Choice { bowl: *bowl, worth, depth: nearest.depth, nodes })
    }

    /// Whether the side to move does better to swap than to play on, which is when it stands to lose. Whatever
    /// is decided, go on calling [`Player::choose`] on the turns of the side that the player then has.
    ///
    /// # Errors
    /// As [`Player::choose`].
    pub fn wants_swap(&mut self, position: &Position) -> Result<bool, EngineError> {
        // An opening that was chosen to be even says nothing of how the opponent plays to win.
        if let Some(cunning) = &mut self.strategy.cunning {
            cunning.forget_pending();
        }
        let (appraisal, _) =
            self.with_oracle(position, |strategy, oracle, time| strategy.appraise(oracle, position, time))?;
        Ok(appraisal.margin < 0.0)
    }
}
