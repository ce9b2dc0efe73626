//! Makes the weights that the engine embeds, from a seed and the engine's own results.

mod evaluation;
mod fit;
mod order;
#[cfg(test)]
mod tests;
mod training;

pub use training::Training;
