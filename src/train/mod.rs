//! Makes the weights that the engine embeds, from a seed and the engine's own results.

pub mod evaluation;
mod fit;
pub mod order;
mod proof_sizes;

use crate::{
    rules::{Capture, Rules},
    system::{clock::Deadline, vector::Level},
    tables::Endgame,
};

/// An endgame table for each capture rule.
fn tables(bowls: usize, stones: u32, threads: usize) -> std::io::Result<Vec<Endgame>> {
    let built = |capture| {
        let table = Endgame::new(Rules::new(bowls, capture), stones)?;
        table.grow(stones, Level::widest(), threads, &Deadline::NEVER);
        Ok(table)
    };
    Capture::BOTH.into_iter().map(built).collect()
}
