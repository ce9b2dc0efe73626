//! Moves that are counted from 1 on the mover's side, as `manchester` and `kgp` count them.

use kalah::{Position, protocol::Hole};

use crate::session::{fault::Fault, ply::Move};

/// The move that sows `hole`, if that is legal. A verdict speaks in the program's own numbers.
pub(super) fn sow(hole: Hole, position: &Position) -> Result<Move, Fault> {
    let legal = position.legal_moves();
    let why = match hole.bowl(position) {
        Some(bowl) if legal.contains(&bowl) => return Ok(Move::Sow(bowl)),
        Some(_) => "it is empty".to_owned(),
        None => format!("the holes are numbered 1-{} on either side", position.bowls()),
    };
    let legal: Vec<Hole> = legal.into_iter().map(|bowl| Hole::of_bowl(position, bowl)).collect();
    Err(Fault::illegal_move(&format!("hole {hole}"), &why, &legal, position))
}
