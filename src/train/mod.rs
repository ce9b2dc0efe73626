//! Makes the weights that the engine embeds, from a seed and the engine's own results.

mod evaluation;
mod fit;
mod order;

use std::io;

use crate::{
    board::Rules,
    rules::Capture,
    system::{clock::Deadline, memory::MIB, vector::Level},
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
    fn scaled(&self, amount: usize) -> usize {
        (amount as f64 * self.effort).ceil() as usize
    }

    /// An endgame table for each capture rule, of at most this many MiB.
    fn tables(&self, bowls: usize, memory: usize) -> io::Result<Vec<Endgame>> {
        let stones = Endgame::stones_fitting(bowls, self.scaled(memory).min(memory) * MIB);
        let built = |capture| {
            let table = Endgame::new(Rules::new(bowls, capture), stones)?;
            table.grow(stones, Level::widest(), self.threads, &Deadline::NEVER);
            Ok(table)
        };
        Capture::BOTH.into_iter().map(built).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        eval::features::ValueNetwork,
        search::proof::order::{FEATURES, OrderNetwork},
    };

    fn training(seed: u64, threads: usize) -> Training<'static> {
        Training {
            seed,
            effort: 0.0005,
            threads,
            report: &|examples, loss| assert!(examples > 0 && loss.is_finite()),
        }
    }

    #[test]
    fn the_evaluation_follows_from_the_seed_alone() {
        let weights = training(1, 1).evaluation(4).unwrap();
        let (empty, opposite) = weights.split_at(weights.len() / 2);
        assert!(
            empty != opposite
                && [empty, opposite].iter().all(|half| ValueNetwork::from_bytes(half, 4).is_some())
        );
        assert!(weights == training(1, 3).evaluation(4).unwrap());
        assert!(weights != training(2, 1).evaluation(4).unwrap());
    }

    #[test]
    fn the_order_follows_from_the_seed_alone() {
        let weights = training(1, 1).order(4).unwrap();
        assert!(OrderNetwork::from_bytes(&weights, FEATURES).is_some());
        assert!(weights == training(1, 3).order(4).unwrap());
    }
}
