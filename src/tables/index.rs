//! Gives every board its own number: its place in the endgame table, and its key in a search.
//!
//! ```text
//! level   the boards with so many stones in play; fewest first, so a small table starts every bigger one
//! block   those of a level with so many stones on the waiting side; fewest first
//! row     those of a block with one waiting side, by its rank
//! column  the moving side, by its rank
//! ```
//!
//! Sides of equal total are ranked by the stones that lie beyond each bowl, first bowl first. So a move
//! that keeps its stones on the mover's side raises that side's rank.

use std::{ops::Range, sync::OnceLock};

use crate::board::{Board, Bowl, Bowls, PACKED_BOWLS, PACKED_STONES, Width};

/// Every number is below `2^KEY_BITS`. Boards with too many stones for that have none.
pub(crate) const KEY_BITS: u32 = 54;
/// Unused bytes after each block, which let a vector overrun the last row.
pub(super) const PADDING: usize = 32;

pub(crate) struct Index {
    bowls: usize,
    /// `weights[j][n]`: what `n` stones in the last `j + 1` bowls add to a side's rank.
    weights: [[u64; 256]; PACKED_BOWLS - 1],
    /// How many sides have each total.
    widths: [u64; 256],
    /// Where each block starts, at `triangle(stones) + waiting`.
    blocks: Vec<u64>,
    most_stones: u32,
}

fn binomial(n: usize, k: usize) -> u64 {
    (0..k).fold(1, |product: u128, i| product * n.saturating_sub(i) as u128 / (i as u128 + 1)) as u64
}

#[inline(always)]
fn triangle(n: u32) -> usize {
    (n * (n + 1) / 2) as usize
}

impl Index {
    pub(crate) fn of(bowls: usize) -> &'static Index {
        static INDICES: [OnceLock<Box<Index>>; PACKED_BOWLS] = [const { OnceLock::new() }; PACKED_BOWLS];
        INDICES[bowls - 1].get_or_init(|| Box::new(Index::new(bowls)))
    }

    fn new(bowls: usize) -> Index {
        let weight = |j: usize, n: usize| if j + 1 < bowls { binomial(n + j, j + 1) } else { 0 };
        let weights = std::array::from_fn(|j| std::array::from_fn(|n| weight(j, n)));
        let widths: [u64; 256] = std::array::from_fn(|total| binomial(total + bowls - 1, bowls - 1));
        let (mut blocks, mut most_stones) = (vec![0u64], 0);
        for stones in 0..=PACKED_STONES as usize {
            let mut end = blocks[blocks.len() - 1];
            for waiting in 0..=stones {
                end += widths[waiting] * widths[stones - waiting] + PADDING as u64;
                blocks.push(end);
            }
            if end >> KEY_BITS != 0 {
                break;
            }
            most_stones = stones as u32;
        }
        Index { bowls, weights, widths, blocks, most_stones }
    }

    /// The most stones in play for which boards have numbers.
    pub(crate) fn most_stones(&self) -> u32 {
        self.most_stones
    }

    /// A side's rank among those with its total, and that total.
    #[inline(always)]
    pub(crate) fn rank(&self, side: Bowls) -> (u64, u32) {
        let from_the_kalah = Bowls(side.0.swap_bytes() >> (8 * (PACKED_BOWLS - self.bowls)));
        let sums = from_the_kalah.prefix_sums().to_le_bytes();
        let weight = |j: usize| self.weights[j][usize::from(sums[j])];
        let mut rank = weight(0) + weight(1) + weight(2) + weight(3) + weight(4);
        if self.bowls > 6 {
            rank += weight(5) + weight(6);
        }
        (rank, u32::from(sums[7]))
    }

    /// The number of a board with at most [`Index::most_stones`].
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn number(&self, board: Board) -> u64 {
        debug_assert!(board.stones() <= self.most_stones);
        let ((row, waiting), (column, moving)) = (self.rank(board.theirs), self.rank(board.mine));
        self.blocks[triangle(waiting + moving) + waiting as usize]
            + row * self.widths[moving as u8 as usize]
            + column
    }

    /// How many sides have this total.
    #[inline(always)]
    pub(crate) fn width(&self, total: u32) -> usize {
        self.widths[total as usize] as usize
    }

    /// Where the row starts that has the waiting side of this rank and total, and movers of that total.
    #[inline(always)]
    pub(crate) fn row(&self, (rank, waiting): (u64, u32), moving: u32) -> usize {
        self.blocks[triangle(waiting + moving) + waiting as usize] as usize
            + rank as usize * self.width(moving)
    }

    /// The numbers of the boards with exactly this many stones.
    pub(crate) fn level(&self, stones: u32) -> Range<usize> {
        self.blocks[triangle(stones)] as usize..self.blocks[triangle(stones + 1)] as usize
    }

    /// How many boards have at most this many stones.
    pub(crate) fn boards_up_to(&self, stones: u32) -> usize {
        binomial(stones as usize + 2 * self.bowls, 2 * self.bowls) as usize
    }

    /// Every side with this total, by rank.
    pub(crate) fn sides(&self, total: u32) -> Vec<Bowls> {
        let mut sides = Vec::with_capacity(self.width(total));
        self.spread(Bowls::EMPTY, 0, total, &mut sides);
        sides
    }

    fn spread(&self, placed: Bowls, bowl: usize, stones: u32, sides: &mut Vec<Bowls>) {
        if bowl + 1 == self.bowls {
            return sides.push(placed + Bowls::only(Bowl::new(bowl), stones));
        }
        for beyond in 0..=stones {
            self.spread(placed + Bowls::only(Bowl::new(bowl), stones - beyond), bowl + 1, beyond, sides);
        }
    }
}
