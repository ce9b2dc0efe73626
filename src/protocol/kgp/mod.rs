//! `kgp`: the freeplay mode of the Kalah Game Protocol, version 1, by Philip Kaludercic and Tobias Völk.
//!
//! ```text
//! server: kgp 1 0 1
//! client: mode freeplay
//! server: 4 state <3,0,0,3,3,3,3,3,3>
//! client: @4 move 1
//! server: 6@4 stop
//! ```

mod board;
mod client;
mod line;
mod server;

pub use board::Board;
pub use client::Client;
pub use line::{Command, LONGEST_LINE, Line};
pub use server::Server;
