//! What each move of a game cost against perfect play.

mod line;
mod loss;

pub(crate) use self::{
    line::{Evaluate, Line, ReviewedMove},
    loss::{Evaluation, Loss, Value, move_name, serialize_move},
};
