use super::*;
use crate::{eval::features::ValueNetwork, search::proof::order::OrderNetwork};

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
        empty != opposite && [empty, opposite].iter().all(|half| ValueNetwork::from_bytes(half).is_some())
    );
    assert!(weights == training(1, 3).evaluation(4).unwrap());
    assert!(weights != training(2, 1).evaluation(4).unwrap());
}

#[test]
fn the_order_follows_from_the_seed_alone() {
    let weights = training(1, 1).order(4).unwrap();
    assert!(OrderNetwork::from_bytes(&weights).is_some());
    assert!(weights == training(1, 3).order(4).unwrap());
}
