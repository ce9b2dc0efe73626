//! The lines of each protocol, in both directions, for the player and the referee. There is no I/O here.
//!
//! Every kind of line is a type. `Display` writes it as its specification says, without the
//! [line end](Protocol::line_end). `FromStr` reads it, with or without blank space around it.

pub mod board;
pub mod course;
mod holes;
pub mod kgp;
mod line;
pub mod manchester;
mod name;
#[cfg(test)]
mod tests;

pub use holes::Hole;
pub use line::LineError;
pub use name::Protocol;
