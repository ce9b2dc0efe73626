//! The orders of the biggest open nodes of a test.
//!
//! A test is taken up again from its root after each slice, and by each thread. Their lookaheads would be
//! paid for again, and with a bigger endgame table could drop a move whose proof is half done.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{Goal, size::Size};
use crate::rules::MAX_BOWLS;

/// The size of each move's proof.
type Order = [Size; MAX_BOWLS];

#[derive(Default)]
pub(super) struct KeptOrders(Mutex<HashMap<Goal, Order>>);

impl KeptOrders {
    pub(super) fn lock(&self) -> MutexGuard<'_, HashMap<Goal, Order>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
