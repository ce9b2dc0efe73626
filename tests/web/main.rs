//! People's games: in the terminal, and through the server's requests. The page is tested in `browser/`.
#![cfg(feature = "referee")]

mod client;
mod games;
mod guards;
mod programs;
mod terminal;
