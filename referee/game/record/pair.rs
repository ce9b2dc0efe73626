//! One thing for each side.

use std::ops::{Index, IndexMut};

use kalah::Side;
use serde::{Deserialize, Serialize};

/// Index it by [`Side`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) struct Pair<T> {
    pub min: T,
    pub max: T,
}

impl<T> Pair<T> {
    pub(crate) fn from_fn(mut of: impl FnMut(Side) -> T) -> Pair<T> {
        Pair { min: of(Side::Min), max: of(Side::Max) }
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        if side == Side::Min { &self.min } else { &self.max }
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        if side == Side::Min { &mut self.min } else { &mut self.max }
    }
}
