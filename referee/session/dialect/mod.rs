//! The referee's half of each protocol: what it sends a program and when, and how it reads a move.
//! The lines themselves are in `kalah::protocol`.

mod bowls;
mod bth;
mod kgp;
mod manchester;

use anyhow::Result;
use kalah::{Position, protocol::Hole};

pub(super) use self::{
    bowls::{Board, Course},
    bth::Bth,
    kgp::Kgp,
    manchester::Manchester,
};
use super::{Answer, Cause, Fault, Move, Ply, Turn, running::Running};

pub(super) trait Dialect: Send {
    /// A turn begins. An earlier one may have been left unanswered, if it was taken back.
    fn ask(&mut self, _program: &mut Running, _turn: &Turn) {}

    /// Waits a moment for the move of this turn.
    fn poll(&mut self, program: &mut Running, turn: &Turn) -> Result<Answer>;

    /// Called now and then while the other side is to move. It never waits.
    fn idle(&mut self, _program: &mut Running) -> Option<Fault> {
        None
    }

    /// Any move has been made, the program's own too.
    fn observe(&mut self, _program: &mut Running, _ply: &Ply, _is_own: bool) {}

    /// The numbers of the moves that were drawn by lot for it.
    fn random_moves(&self) -> &[usize] {
        &[]
    }

    /// The last line before its input ends.
    fn take_leave(&mut self, _program: &mut Running) {}
}

/// The move that sows `hole`, if that is legal. `manchester`, `kgp` and `bth` count from 1 on the mover's side.
fn sow(hole: Hole, position: &Position) -> Result<Move, Fault> {
    match hole.bowl(position) {
        Some(bowl) if position.legal_moves().contains(&bowl) => Ok(Move::Sow(bowl)),
        place => Err(Cause::IllegalHole { written: hole.to_string(), place, position: *position }.into()),
    }
}
