//! How a built-in opponent varies its first moves, so that its games differ from seed to seed.

use anyhow::{Context, Result};
use fastrand::Rng;
use kalah::{Capture, Evaluation, Position, Query, Settings, Solver};
use serde::{Deserialize, Serialize};

/// A shallow search needs no more.
const MEMORY_MIB: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Opening {
    /// How many of its first moves are drawn by lot.
    pub random_moves: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub misjudged: Option<Misjudged>,
}

/// For its first `moves`, it looks `depth` moves ahead and adds up to `stones` at random to each move's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Misjudged {
    moves: u8,
    depth: u8,
    stones: u8,
}

impl Opening {
    pub(crate) fn misjudging(moves: u8, depth: u8, stones: u8) -> Opening {
        Opening { random_moves: 0, misjudged: Some(Misjudged { moves, depth, stones }) }
    }

    /// Whether the seed decides how its games begin.
    pub(crate) fn is_drawn(&self) -> bool {
        *self != Opening::default()
    }

    /// Makes the next move of the opening, which is then one shorter. None once it is over.
    pub(crate) fn next(
        &mut self,
        position: &Position,
        capture: Capture,
        random: &mut Rng,
    ) -> Result<Option<usize>> {
        let bowl = if self.random_moves > 0 {
            self.random_moves -= 1;
            random.choice(position.legal_moves())
        } else if let Some(misjudged) = self.misjudged.as_mut().filter(|misjudged| misjudged.moves > 0) {
            misjudged.moves -= 1;
            misjudged.choose(position, capture, random)?
        } else {
            return Ok(None);
        };
        bowl.context("the game is over").map(Some)
    }
}

impl Misjudged {
    fn choose(self, position: &Position, capture: Capture, random: &mut Rng) -> Result<Option<usize>> {
        let (mut settings, mut query) = (Settings::default(), Query::default());
        (settings.capture, settings.memory) = (capture, MEMORY_MIB);
        (settings.depth, settings.evaluation) = (Some(self.depth.into()), Evaluation::Difference);
        query.all_moves = true;
        let moves = Solver::new(&settings)?.try_solve(position, &query)?.moves.into_iter();
        let judged =
            moves.map(|(bowl, worth)| (bowl, f64::from(worth.value) + f64::from(self.stones) * random.f64()));
        Ok(judged.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(bowl, _)| bowl))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The first moves of 100 seeds. One move ahead, bowl 0 captures 7 stones, bowl 3 banks 1, and bowl 2 none.
    fn first_moves(stones: u8) -> Vec<usize> {
        let position = "1 0 1 3 1 1 0 1 1 1 1 6 1 0 MIN".parse().unwrap();
        let first = |seed| {
            let (mut opening, mut random) = (Opening::misjudging(1, 1, stones), Rng::with_seed(seed));
            let mut next = || opening.next(&position, Capture::Empty, &mut random).unwrap();
            let (first, second) = (next(), next());
            assert_eq!(second, None);
            first.unwrap()
        };
        Vec::from_iter(BTreeSet::from_iter((0..100).map(first)))
    }

    #[test]
    fn a_move_is_misjudged_by_no_more_than_the_stones_allowed() {
        assert_eq!(first_moves(6), [0]);
        assert_eq!(first_moves(200), [0, 2, 3, 4, 5]);
    }
}
