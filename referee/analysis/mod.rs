//! What each move of a game cost against perfect play.

mod line;
mod loss;
mod swing;

pub(crate) use self::{
    line::{Evaluate, Line, ReviewedMove},
    loss::{Evaluation, Loss, Value, move_name, serialize_move},
    swing::{last_swing, move_number, swing_words},
};
