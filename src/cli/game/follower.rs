//! Follows a game under both capture rules, because the protocol carries no board to show a mismatch.

use anyhow::{Result, bail};
use kalah::{Capture, Position, Side, tools::usage::Usage};

pub(super) struct Follower {
    pub capture: Capture,
    pub position: Position,
    /// The position under the other rule, while the moves fit that too.
    other: Option<Position>,
    /// A rule that was named is never given up.
    named: bool,
}

impl Follower {
    pub(super) fn new(start: Position, capture: Capture, named: bool) -> Follower {
        Follower { capture, position: start, other: Some(start), named }
    }

    /// The moves that are safe whichever rule the referee has; none if the rule is certain.
    pub(super) fn legal_under_both(&self) -> Vec<usize> {
        let other = self.other.filter(|_| !self.named).map(|other| other.legal_moves()).unwrap_or_default();
        self.position.legal_moves().into_iter().filter(|bowl| other.contains(bowl)).collect()
    }

    /// Checks the opponent's move, and switches rules if only the other allows it. True if it switched.
    pub(super) fn accept(&mut self, bowl: usize) -> Result<bool> {
        let Err(fault) = self.position.play(bowl, self.capture) else { return Ok(false) };
        let opponent = self.position.mover();
        let fits = |other: &Position| other.mover() == opponent && other.legal_moves().contains(&bowl);
        self.switch_or_fail(fits, format!("{opponent} cannot play {bowl}: {fault}, in {}", self.position))
    }

    /// Input ended with the opponent to move, which is right only if the other rule has ended the game.
    pub(super) fn accept_end(&mut self, opponent: Side) -> Result<bool> {
        self.switch_or_fail(
            Position::is_over,
            format!("the input ended before {opponent}'s move, in {}", self.position),
        )
    }

    pub(super) fn play(&mut self, bowl: usize) -> Result<()> {
        self.position = self.position.play(bowl, self.capture)?;
        self.other = self.other.and_then(|other| other.play(bowl, self.capture.other()).ok());
        Ok(())
    }

    fn switch_or_fail(&mut self, fits: impl Fn(&Position) -> bool, fault: String) -> Result<bool> {
        let rule = self.capture.other();
        match self.other.take().filter(fits) {
            Some(other) if !self.named => (self.position, self.capture) = (other, rule),
            Some(_) => bail!(Usage::new(format!(
                "{fault}; the game fits the other capture rule: try --capture {rule}"
            ))),
            None => bail!(Usage::new(fault)),
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_checked_under_both_rules_only_when_none_was_named() {
        for (named, safe) in [(false, vec![0, 3]), (true, vec![])] {
            let mut game =
                Follower::new("0 1 0 3 0 0 0 3 0 0 MIN".parse().unwrap(), Capture::Opposite, named);
            [1, 7].into_iter().for_each(|bowl| game.play(bowl).unwrap());
            assert_eq!((game.position.legal_moves(), game.legal_under_both()), (vec![0, 2, 3], safe));
        }
    }
}
