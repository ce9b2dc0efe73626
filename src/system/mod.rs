//! What the engine asks of the machine. All of the library's `unsafe` is here.

pub mod clock;
pub mod limits;
pub mod pages;
pub mod threads;
pub mod vector;
