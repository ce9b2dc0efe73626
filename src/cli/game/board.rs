//! A game under the `board` protocol.

use anyhow::{Context, Result};
use kalah::{
    Position, input,
    protocol::{
        LineError,
        board::{Move, Request},
    },
};

use super::{Args, contestant::Contestant, messages};
use crate::cli::streams::send_move;

pub(super) fn play(args: &Args) -> Result<()> {
    let mut contestant = Contestant::new(args)?;
    let mut last_move: Option<(Position, usize)> = None;
    for request in messages(request) {
        let Request(position) = request?;
        contestant.resume(last_move, &position)?;
        let bowl = match args.pie {
            Some(true) if is_start(&position) => contestant.choose_pie_opening(&position)?,
            _ => contestant.choose(&position, &[])?,
        };
        send_move(Move::of_bowl(bowl))?;
        last_move = Some((position, bowl));
    }
    Ok(())
}

/// A person or an adapter may write the position in any of the ways that `solve` takes.
fn request(line: &str) -> Result<Request> {
    let position = input::position(line).with_context(|| LineError::new("a position", line))?;
    Ok(position.to_string().parse()?)
}

fn is_start(position: &Position) -> bool {
    Position::start(position.bowls(), position.counts()[0]) == Ok(*position)
}
