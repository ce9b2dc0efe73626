//! What the training of every network shares.

use crate::{
    rules::{Capture, Rules},
    system::{clock::Deadline, limits::MIB, vector::Level},
    tables::Endgame,
};

/// The weights follow from the seed and the effort alone, whatever the threads or the vector level.
pub struct Training<'a> {
    /// Seeds every random choice.
    pub seed: u64,
    /// Scales the games, the proofs and the tables; 1 made the embedded weights.
    pub effort: f64,
    /// The threads that make examples.
    pub threads: usize,
    /// Told each round's examples and mean loss.
    pub report: &'a (dyn Fn(usize, f32) + Sync),
}

impl Training<'_> {
    pub(super) fn scaled(&self, amount: usize) -> usize {
        (amount as f64 * self.effort).ceil() as usize
    }

    /// An endgame table for each capture rule, of at most this many MiB.
    pub(super) fn tables(&self, bowls: usize, memory: usize) -> std::io::Result<Vec<Endgame>> {
        let stones = Endgame::stones_fitting(bowls, self.scaled(memory).min(memory) * MIB);
        let built = |capture| {
            let table = Endgame::new(Rules::new(bowls, capture), stones)?;
            table.grow(stones, Level::widest(), self.threads, &Deadline::NEVER);
            Ok(table)
        };
        Capture::BOTH.into_iter().map(built).collect()
    }
}
