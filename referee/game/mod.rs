//! One game that is stepped, with undo and every verdict, and its record. Front ends only show it and feed it.
//!
//! A swap makes "MIN" mean two things. The board, a verdict and a record go by the sides as they stand after it.
//! A [`Game`] and a [`History`] name each player by the side that it began with; see [`History::side_of`].

pub(crate) mod belief;
mod hints;
mod history;
pub(crate) mod record;
mod seat;
mod stepping;

pub(crate) use history::{History, NodeId, ROOT};
pub(crate) use stepping::{Game, Step};

pub(crate) use crate::session::Options;
