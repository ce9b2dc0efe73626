//! Games with a person at the keyboard.

mod input;
mod screen;
mod session;

pub(crate) use screen::narrate;
pub(crate) use session::play;
