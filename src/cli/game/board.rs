//! A game under the `board` protocol.

use anyhow::{Context, Result};
use kalah::{
    Position, Side, input,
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
        match last_move {
            None => contestant.start(&position)?,
            Some((before, _)) if is_another_game(&before, &position) => contestant.next_game(),
            // Any position may come. The cunning style needs to know whether it is still the same game.
            Some((before, bowl)) => {
                contestant.catch_up(|capture| {
                    let after =
                        before.play(bowl, capture).ok().filter(|_| before.mover() == position.mover())?;
                    after.turn_to(&position, capture)
                })?;
            }
        }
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

/// Whether no moves under any rule lead from `before` to `next`. Anything less certain gets no new budget,
/// since a referee would count it as the same game.
fn is_another_game(before: &Position, next: &Position) -> bool {
    (next.bowls(), next.stones()) != (before.bowls(), before.stones())
        || Side::BOTH.into_iter().any(|side| next.kalah(side) < before.kalah(side))
        || next.counts() == before.counts()
}

fn is_start(position: &Position) -> bool {
    Position::start(position.bowls(), position.counts()[0]) == Ok(*position)
}
