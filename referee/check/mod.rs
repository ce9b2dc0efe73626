//! Is a player fit to hand in? Games that try it, and what they show.

mod exam;
mod findings;
mod situations;
mod steering;

pub(crate) use exam::examine;
pub(crate) use findings::Findings;
