//! What differs between the protocols.

use anyhow::Result;

use crate::session::{
    interface::Answer,
    ply::{Ply, Turn},
    running::Running,
};

pub(in crate::session) trait Dialect: Send {
    /// A turn begins. An earlier one may have been left unanswered, if it was taken back.
    fn ask(&mut self, _program: &mut Running, _turn: &Turn) {}

    /// Waits a moment for the move of this turn.
    fn poll(&mut self, program: &mut Running, turn: &Turn) -> Result<Answer>;

    /// Any move has been made, the program's own too.
    fn observe(&mut self, _program: &mut Running, _ply: &Ply, _is_own: bool) {}

    /// The last line before its input ends.
    fn take_leave(&mut self, _program: &mut Running) {}
}
