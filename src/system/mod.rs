//! What the engine asks of the machine. All of the library's `unsafe` is here.

pub(crate) mod clock;
pub(crate) mod memory;
pub(crate) mod pages;
pub(crate) mod vector;
