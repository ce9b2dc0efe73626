//! The windows that each algorithm tries at the root.

use super::Algorithm;
use crate::board::{Board, Bowl, Width};

pub(super) const INFINITY: i32 = 30_000;

/// One depth of a search. Each method gives None if it had to stop.
pub(super) trait Search<W> {
    /// The mover's gain and a move for it. The gain is exact strictly inside the window; at or below it,
    /// an upper bound; at or above it, a lower bound.
    fn board(&mut self, board: Board<W>, depth: u32, window: (i32, i32)) -> Option<(i32, Bowl)>;

    /// The exact worth of sowing `bowl`, looking `depth` moves ahead in all.
    fn only(&mut self, board: Board<W>, bowl: Bowl, depth: u32) -> Option<i32>;
}

#[derive(Clone, Copy)]
pub(super) struct Root<W> {
    pub board: Board<W>,
    /// The one move to search, if not all.
    pub only: Option<Bowl>,
}

impl<W: Width> Root<W> {
    pub(super) fn search(
        self,
        search: &mut impl Search<W>,
        algorithm: Algorithm,
        depth: u32,
        mut guess: i32,
    ) -> Option<(i32, Bowl)> {
        if let Some(bowl) = self.only {
            return Some((search.only(self.board, bowl, depth)?, bowl));
        } else if algorithm != Algorithm::Mtdf {
            return search.board(self.board, depth, (-INFINITY, INFINITY));
        }
        let (mut lower, mut upper, mut best) = (-INFINITY, INFINITY, Bowl::default());
        while lower < upper {
            let beta = guess.max(lower + 1);
            let (value, bowl) = search.board(self.board, depth, (beta - 1, beta))?;
            if value < beta {
                upper = value;
            } else {
                (lower, best) = (value, bowl);
            }
            guess = value;
        }
        Some((lower, best))
    }
}
