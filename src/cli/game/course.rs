//! A game under the `course` protocol.

use std::io::{self, Read};

use anyhow::{Context, Result, bail};
use kalah::{
    Side,
    tools::{protocol::course::Move, usage::Usage},
};

use super::{args::Args, contestant::Contestant, follower::Follower, input::other_protocol};
use crate::cli::{lines::send_move, options::Options};

const LONGEST_WORD: usize = 40;

pub(super) fn play(side: Side, args: &Args, options: &Options) -> Result<()> {
    let start = options.position_or_start(&[])?;
    let mut contestant = Contestant::new(args.settings(options), options)?;
    contestant.start(&start)?;
    let mut game = Follower::new(start, contestant.capture(), options.named_capture.is_some());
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
        }
        // A byte order mark alone is no word.
        if word == "\u{feff}".as_bytes() {
            word.clear();
        }
        if word.len() > LONGEST_WORD || byte.is_ascii_whitespace() && !word.is_empty() {
            break;
        }
    }
    let text = String::from_utf8_lossy(&word);
    match text.parse().ok().and_then(Move::bowl) {
        _ if word.is_empty() => Ok(None),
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
