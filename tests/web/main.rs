//! People's games: in the terminal, and through the server's requests. The page is tested in `browser/`.
#![cfg(feature = "referee")]

mod analysis;
mod client;
mod credit;
mod games;
mod guards;
mod pie;
mod programs;
mod stored;
mod terminal;
mod variations;
