//! Vector instructions, chosen at run time. Every level computes exactly what the portable one does.

mod batch;
mod kernels;
mod level;
mod operation;
mod windows;
#[cfg(target_arch = "x86_64")]
mod x86;
#[cfg(target_arch = "x86_64")]
mod x86_batch;

pub(crate) use batch::Batch;
#[cfg(test)]
pub(crate) use kernels::Portable;
pub(crate) use kernels::{SHORTEST_RUN, TILE, Value, Vector};
pub(crate) use level::Level;
pub(crate) use level::with_vector;
use operation::Operation;
pub(crate) use operation::{EVERY_BYTE, LANES};
pub(crate) use windows::{Rows, Windows};
