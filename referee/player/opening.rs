//! How a built-in opponent varies its first moves, so that its games differ from seed to seed.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Opening {
    /// How many of its first moves are drawn by lot.
    pub random_moves: u8,
}
