//! What the engine asks of the machine. All of the library's `unsafe` is here.

mod cgroup;
pub(crate) mod clock;
pub(crate) mod limits;
pub(crate) mod pages;
pub(crate) mod vector;
