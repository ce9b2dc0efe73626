//! A game under the `course` protocol.

use std::io::{self, Read};

use anyhow::{Context, Result, bail};
use kalah::{
    Capture, Position, Side,
    protocol::course::Move,
    support::{encoding, usage::Usage},
};

use super::{Args, contestant::Contestant, other_protocol};
use crate::cli::streams::send_move;

const LONGEST_WORD: usize = 40;

pub(super) fn play(side: Side, args: &Args) -> Result<()> {
    let start = args.engine.start.position_or_start(&[])?;
    let mut contestant = Contestant::new(args)?;
    contestant.start(&start)?;
    let mut game = Follower::new(start, contestant.capture(), args.engine.rule().named.is_some());
    while !game.position.is_over() {
        if game.position.mover() == side {
            let bowl = contestant.choose(&game.position, &game.legal_under_both())?;
            send_move(Move::of_bowl(bowl))?;
            game.play(bowl)?;
            continue;
        }
        let bowl = read_move()?;
        let switched = match bowl {
            Some(bowl) => game.accept(bowl)?,
            None => game.accept_end(side.other())?,
        };
        if switched {
            contestant.switch_rule();
        }
        let Some(bowl) = bowl else { break };
        contestant.observe(&game.position, bowl)?;
        game.play(bowl)?;
    }
    Ok(())
}

/// None at the end of input. Moves are read as words, as `scanf` would, since some referees end no lines.
fn read_move() -> Result<Option<usize>> {
    let mut word = Vec::new();
    for byte in io::stdin().lock().bytes() {
        let byte = byte.context(Usage::new("cannot read the opponent's move"))?;
        if !byte.is_ascii_whitespace() {
            word.push(byte);
        } else if encoding::decode(&word).is_empty() {
            word.clear();
        }
        if word.len() > LONGEST_WORD || byte.is_ascii_whitespace() && !word.is_empty() {
            break;
        }
    }
    let text = encoding::decode(&word);
    match text.parse().ok().and_then(Move::bowl) {
        _ if text.is_empty() => Ok(None),
        Some(bowl) if word.len() <= LONGEST_WORD => Ok(Some(bowl)),
        _ => {
            let advice = other_protocol(&text).filter(|_| text.parse::<Move>().is_err());
            let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
            bail!(Usage::new(format!(
                "expected {}, but read \"{}\"{advice}",
                Move::EXPECTED,
                word.escape_ascii()
            )))
        }
    }
}

/// Follows a game under both capture rules, because the protocol carries no board to show a mismatch.
struct Follower {
    capture: Capture,
    position: Position,
    /// The position under the other rule, while the moves fit that too.
    other: Option<Position>,
    /// A rule that was named is never given up.
    named: bool,
}

impl Follower {
    fn new(start: Position, capture: Capture, named: bool) -> Follower {
        Follower { capture, position: start, other: Some(start), named }
    }

    /// The moves that are safe whichever rule the referee has; none if the rule is certain.
    fn legal_under_both(&self) -> Vec<usize> {
        let other = self.other.filter(|_| !self.named).map(|other| other.legal_moves()).unwrap_or_default();
        self.position.legal_moves().into_iter().filter(|bowl| other.contains(bowl)).collect()
    }

    /// Checks the opponent's move, and switches rules if only the other allows it. True if it switched.
    fn accept(&mut self, bowl: usize) -> Result<bool> {
        let Err(fault) = self.position.play(bowl, self.capture) else { return Ok(false) };
        let opponent = self.position.mover();
        let fits = |other: &Position| other.mover() == opponent && other.legal_moves().contains(&bowl);
        self.switch_or_fail(fits, format!("{opponent} cannot play {bowl}: {fault}, in {}", self.position))
    }

    /// Input ended with the opponent to move, which is right only if the other rule has ended the game.
    fn accept_end(&mut self, opponent: Side) -> Result<bool> {
        self.switch_or_fail(
            Position::is_over,
            format!("the input ended before {opponent}'s move, in {}", self.position),
        )
    }

    fn play(&mut self, bowl: usize) -> Result<()> {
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
