//! Vector instructions, chosen at run time. Every level computes exactly what the portable one does.

mod kernels;
mod level;
mod windows;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(test)]
pub(crate) use kernels::Portable;
pub(crate) use kernels::{SHORTEST_RUN, TILE, Value, Vector};
pub(crate) use level::Level;
pub(crate) use level::with_vector;
pub(crate) use windows::{Rows, Windows};
