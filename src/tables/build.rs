//! Fills one level of the table from those below it, a row at a time.
//!
//! A move that banks a stone leads to a finished level. One that banks nothing leads from a block to its
//! mirror, where the sides have swapped totals, so the two are settled together. With `small` and `large`
//! for the sides of the two totals:
//!
//! 1. For each large side, take its banking moves and the small sides' extra turns.
//! 2. For each small side, highest rank first, take the rest. Its quiet moves lead to rows already
//!    settled, and the large sides' quiet moves lead into the row just made.
//!
//! An entry is the gain plus [`BIAS`]. It starts as zero, which is below every value, and only rises.

use super::{
    gather::Gather,
    index::{Index, PADDING},
    plans::Plans,
};
use crate::{
    board::{Bowls, Rules, Width},
    rules::Capture,
    support::work_queue::share_out,
    system::{
        clock::Deadline,
        pages::prefetch,
        vector::{Level, Rows, TILE, Value, Vector, with_vector},
    },
};

pub(super) const BIAS: i32 = 128;
/// Rows made between transposes: a cache line of each column.
const STRIP: usize = 64;
const ROWS_TOGETHER: usize = 4;
const CACHE_LINE: usize = 64;
/// Further into a row, the processor fetches ahead by itself.
const LINES_PREFETCHED: usize = 32;
const ENTRIES_BETWEEN_CLOCK_READINGS: usize = 1 << 18;
const ENTRIES_WORTH_A_THREAD: usize = 1 << 20;

pub(super) struct LevelBuilder<'a> {
    pub rules: Rules,
    pub index: &'a Index,
    /// By total, up to the stones of this level less one.
    pub plans: &'a [Plans],
    pub finished: &'a [u8],
    pub deadline: &'a Deadline,
}

/// A block and its mirror, which is the block itself when the totals are equal.
struct Pair<'a> {
    small: &'a Plans,
    large: &'a Plans,
    small_waits: &'a mut [u8],
    large_waits: Option<&'a mut [u8]>,
}

impl LevelBuilder<'_> {
    /// Returns false if the deadline came first. A later call may start again on what this one left.
    pub(super) fn fill(&self, stones: u32, mut level: &mut [u8], vector: Level, threads: usize) -> bool {
        debug_assert!((stones as i32) < BIAS, "every gain fits an entry");
        let threads = threads.min(1 + level.len() / ENTRIES_WORTH_A_THREAD);
        let mut pairs = Vec::new();
        for small in 0..=stones / 2 {
            let large = stones - small;
            let len = self.index.width(small) * self.index.width(large) + PADDING;
            let small_waits = level.split_off_mut(..len).expect("the level holds every block");
            let large_waits = level.len().checked_sub(len).and_then(|start| level.split_off_mut(start..));
            if small == 0 {
                small_waits.fill((BIAS + stones as i32) as u8);
                large_waits.unwrap_or_default().fill((BIAS - stones as i32) as u8);
            } else {
                let (small, large) = (&self.plans[small as usize], &self.plans[large as usize]);
                pairs.push(Pair { small, large, small_waits, large_waits });
            }
        }
        // The most even pair is the biggest, and is taken first.
        let work = |pairs: &mut dyn Iterator<Item = Pair>| {
            let mut strip = Vec::new();
            for pair in pairs {
                let in_time = with_vector!(vector, vector => vector.enter(#[inline(always)] || self.settle(vector, pair, &mut strip)));
                in_time.then_some(()).ok_or(())?;
            }
            Ok::<(), ()>(())
        };
        share_out(pairs.into_iter().rev(), threads, work).is_ok()
    }

    #[inline(always)]
    fn settle(&self, vector: impl Vector, pair: Pair, strip: &mut Vec<u8>) -> bool {
        let Pair { small, large, small_waits, mut large_waits } = pair;
        let (narrow, wide) = (small.sides.len(), large.sides.len());
        let mut entries = 0;
        let mut out_of_time = |more: usize| {
            entries += more;
            entries > ENTRIES_BETWEEN_CLOCK_READINGS
                && std::mem::take(&mut entries) > 0
                && self.deadline.passed()
        };

        let stride = narrow.next_multiple_of(PADDING);
        let (mut moves, mut next_moves) = (Vec::new(), Vec::new());
        self.passing_moves(large.sides[0], small, &mut next_moves);
        for (first, sides) in (0..).step_by(STRIP).zip(large.sides.chunks(STRIP)) {
            strip.clear();
            strip.resize(sides.len() * stride, 0);
            for (rank, row) in (first..).zip(strip.chunks_exact_mut(stride)) {
                std::mem::swap(&mut moves, &mut next_moves);
                self.passing_moves(
                    large.sides.get(rank + 1).copied().unwrap_or_default(),
                    small,
                    &mut next_moves,
                );
                self.take(vector, &moves, row, None);
            }
            transpose(vector, (strip, stride), (&mut small_waits[first..], wide), sides.len(), narrow);
            if out_of_time(strip.len()) {
                return false;
            }
        }
        let mirror = large_waits.as_deref_mut().unwrap_or(small_waits);
        for (first, sides) in (0..).step_by(STRIP).zip(large.sides.chunks(STRIP)) {
            self.extra_turns(vector, sides, small, &mut mirror[first * narrow..]);
            if out_of_time(sides.len() * narrow) {
                return false;
            }
        }

        let stride = wide.next_multiple_of(PADDING);
        strip.resize(narrow.min(STRIP) * stride + PADDING, 0);
        self.passing_moves(small.sides[narrow - 1], large, &mut next_moves);
        for (chunk, sides) in small.sides.chunks(STRIP).enumerate().rev() {
            let first = chunk * STRIP;
            let mirror = large_waits.as_deref().unwrap_or(small_waits);
            transpose(vector, (&mirror[first..], narrow), (strip, stride), wide, sides.len());
            self.extra_turns(vector, sides, large, &mut small_waits[first * wide..]);
            for (offset, &side) in sides.iter().enumerate().rev() {
                let (rank, moving) = (first + offset, &mut strip[offset * stride..]);
                std::mem::swap(&mut moves, &mut next_moves);
                self.passing_moves(
                    rank.checked_sub(1).map_or(Bowls::EMPTY, |next| small.sides[next]),
                    large,
                    &mut next_moves,
                );
                self.take(vector, &moves, moving, Some(small_waits));
                for quiet in large.quiet() {
                    if quiet.unless_taken_from.is_none_or(|bowl| side.get(bowl) == 0) {
                        quiet.gather.raise(
                            vector,
                            &mut small_waits[rank * wide..],
                            moving,
                            Rows::ONE,
                            Value::TakenFrom(0),
                        );
                    }
                }
            }
            if let Some(mirror) = &mut large_waits {
                transpose(vector, (strip, stride), (&mut mirror[first..], narrow), sides.len(), wide);
            }
            if out_of_time(sides.len() * wide) {
                return false;
            }
        }
        true
    }

    /// Lists the moves of `mover` that pass the turn, and prefetches the rows that they read.
    #[inline(always)]
    fn passing_moves<'p>(&self, mover: Bowls, others: &'p Plans, moves: &mut Vec<RowMove<'p>>) {
        moves.clear();
        for bowl in mover.occupied() {
            let sowing = self.rules.sowing(bowl, mover.get(bowl));
            if sowing.extra_turn {
                continue;
            }
            let after = mover.emptied(bowl) + sowing.mine;
            let landing = sowing.lone_landing(after);
            let rank = self.index.rank(landing.map_or(after, |landing| after.emptied(landing)));
            for reply in
                others.replies(sowing.theirs, landing.map(|landing| landing.opposite(self.rules.bowls())))
            {
                let captures =
                    landing.is_some() && (reply.taken > 0 || self.rules.capture() == Capture::Empty);
                let (banked, gather) =
                    (sowing.banked as u8 + u8::from(captures) + reply.taken as u8, &reply.gather);
                if banked == 0 {
                    moves.push(RowMove {
                        gather,
                        from: self.index.rank(after).0 as usize * others.sides.len(),
                        banked,
                    });
                    continue;
                }
                let from = self.index.row(rank, reply.total);
                for column in gather.sources.clone().step_by(CACHE_LINE).take(LINES_PREFETCHED) {
                    prefetch(self.finished.as_ptr().wrapping_add(from + column as usize));
                }
                moves.push(RowMove { gather, from, banked });
            }
        }
    }

    /// Raises a mover's row by its moves. Quiet ones are taken only if the block that they lead to is given.
    #[inline(always)]
    fn take(&self, vector: impl Vector, moves: &[RowMove], row: &mut [u8], block: Option<&[u8]>) {
        for &RowMove { gather, from, banked } in moves {
            if let Some(source) = if banked > 0 { Some(self.finished) } else { block } {
                gather.raise(vector, row, &source[from..], Rows::ONE, Value::TakenFrom(banked));
            }
        }
    }

    /// Raises the rows of some neighbouring `waiters` by the moves of `movers` that keep the turn.
    #[inline(always)]
    fn extra_turns(&self, vector: impl Vector, waiters: &[Bowls], movers: &Plans, rows: &mut [u8]) {
        let width = movers.sides.len();
        for (first, waiters) in (0..).step_by(ROWS_TOGETHER).zip(waiters.chunks(ROWS_TOGETHER)) {
            for turn in movers.extra_turns() {
                // A lap moves neighbours apart.
                let together = if turn.dropped.is_empty() { waiters.len() } else { 1 };
                let shape = Rows {
                    count: together as u32,
                    to_stride: width as u32,
                    from_stride: self.index.width(turn.total) as u32,
                };
                for (row, &waiter) in (first..).zip(waiters).step_by(together) {
                    let from =
                        &self.finished[self.index.row(self.index.rank(waiter + turn.dropped), turn.total)..];
                    turn.gather.raise(
                        vector,
                        &mut rows[row * width..],
                        from,
                        shape,
                        Value::AddedTo(turn.banked),
                    );
                }
            }
        }
    }
}

/// One move of a side against all the sides that it may face, or those of them that lose equally by it.
struct RowMove<'p> {
    gather: &'p Gather,
    /// Where its row starts: in the finished levels, or for a quiet move in the block.
    from: usize,
    banked: u8,
}

/// Copies `rows` by `columns` bytes, rows for columns. Each side is given with its stride.
#[inline(always)]
fn transpose(vector: impl Vector, from: (&[u8], usize), to: (&mut [u8], usize), rows: usize, columns: usize) {
    let ((from, from_stride), (to, to_stride)) = (from, to);
    if rows < TILE || columns < TILE {
        for row in 0..rows {
            for (column, &entry) in from[row * from_stride..][..columns].iter().enumerate() {
                to[column * to_stride + row] = entry;
            }
        }
        return;
    }
    // The last tile of a row or column overlaps the one before. The short way is the inner loop, so
    // that a cache line is finished while it is near.
    let (down, across) = (rows.div_ceil(TILE), columns.div_ceil(TILE));
    for outer in 0..down.max(across) {
        for inner in 0..down.min(across) {
            let (row, column) = if down > across { (outer, inner) } else { (inner, outer) };
            let (row, column) = ((row * TILE).min(rows - TILE), (column * TILE).min(columns - TILE));
            vector.transpose(
                &from[row * from_stride + column..],
                from_stride,
                &mut to[column * to_stride + row..],
                to_stride,
            );
        }
    }
}
