//! The small process that stands between the referee and one program. It adopts the program's orphans, meters
//! them all, keeps their stderr, and kills them when it is told to or when the referee's socket closes.

mod cpu;
mod limits;
mod log;
mod pipes;
mod serve;
mod tree;
mod watch;
mod workspace;

pub(crate) use serve::supervise_if_asked;
pub(super) use serve::{ARGUMENT, NAME};
