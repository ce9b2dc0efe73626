//! The pie rule.

use super::{Capture, Delta, IllegalMove, Position};

impl Position {
    /// The position after the first move of a game under the pie rule, which never earns an extra turn.
    ///
    /// The other player may then swap in place of moving. A swap leaves the position as it is: the two
    /// players exchange sides, so the one who opened moves next.
    ///
    /// ```
    /// use kalah::{Capture, Position};
    ///
    /// let after = Position::start(6, 4)?.play_pie_opening(2, Capture::Empty)?;
    /// assert_eq!(after.to_string(), "4 4 0 5 5 5 1 4 4 4 4 4 4 0 MAX");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `bowl` is not among [`Position::legal_moves`].
    pub fn play_pie_opening(&self, bowl: usize, capture: Capture) -> Result<Position, IllegalMove> {
        let mut next = self.play(bowl, capture)?;
        if next.mover() == self.mover() {
            next.board().apply(Delta::Pass, &mut next);
        }
        Ok(next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Side;

    #[test]
    fn an_opening_sows_as_any_move_and_always_passes_the_turn() {
        let start = Position::start(7, 7).unwrap();
        for bowl in start.legal_moves() {
            let counts = start.play(bowl, Capture::Opposite).unwrap().counts();
            let expected = Position::new(&counts, Side::Max).unwrap();
            assert_eq!(start.play_pie_opening(bowl, Capture::Opposite), Ok(expected));
        }
    }
}
