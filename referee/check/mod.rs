//! Is a player fit to hand in? Games that try it, and what they show.

mod diagnosis;
mod exam;
mod failed_game;
mod findings;
mod gradescope;
mod judge;
mod played;
mod situations;
mod steering;

pub(crate) use exam::{Exam, Syllabus};
pub(crate) use failed_game::save_failed_game;
pub(crate) use findings::Findings;
pub(crate) use gradescope::write_gradescope;
pub(crate) use judge::judge;
