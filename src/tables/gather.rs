//! Raises a row of entries to those of another, read through a map of columns.
//!
//! The maps that moves make keep order, so they fall into long runs, which need only plain vector loads,
//! and into windows of sixteen neighbours, which need one byte shuffle each. Nothing is read a byte at a time.

use std::ops::Range;

use crate::system::vector::{Rows, SHORTEST_RUN, Value, Vector, Windows};

struct Run {
    to: u32,
    from: u32,
    len: u32,
}

/// A map from some columns of one row to columns of another.
#[derive(Default)]
pub(super) struct Gather {
    runs: Vec<Run>,
    windows: Windows,
    /// The columns that are read lie within this.
    pub sources: Range<u32>,
}

impl Gather {
    /// `to[i] = max(to[i], value(from[map(i)]))` in each row. The last needs sixteen bytes to spare.
    #[inline(always)]
    pub(super) fn raise(&self, vector: impl Vector, to: &mut [u8], from: &[u8], rows: Rows, value: Value) {
        for run in &self.runs {
            for row in 0..rows.count {
                let span = |start: u32, stride: u32| {
                    let start = start as usize + row as usize * stride as usize;
                    start..start + run.len as usize
                };
                vector.raise_run(
                    &mut to[span(run.to, rows.to_stride)],
                    &from[span(run.from, rows.from_stride)],
                    value,
                );
            }
        }
        self.windows.raise(vector, to, from, rows, value);
    }
}

/// Collects a map one column at a time, in rising order.
#[derive(Default)]
pub(super) struct GatherBuilder {
    gather: Gather,
    open: Range<u32>,
    open_from: u32,
}

impl GatherBuilder {
    #[inline]
    pub(super) fn add(&mut self, to: usize, from: u64) {
        let (to, from) = (to as u32, from as u32);
        if to != self.open.end || from != self.open_from + self.open.len() as u32 {
            self.close_run();
            (self.open, self.open_from) = (to..to, from);
        }
        self.open.end += 1;
    }

    /// The map, unless it has no column.
    pub(super) fn finish(mut self) -> Option<Gather> {
        self.close_run();
        self.gather.windows.shrink_to_fit();
        (!self.gather.sources.is_empty()).then_some(self.gather)
    }

    fn close_run(&mut self) {
        let (from, len, seen) = (self.open_from, self.open.len() as u32, &mut self.gather.sources);
        if len > 0 {
            *seen =
                if seen.end == 0 { from..from + len } else { seen.start.min(from)..seen.end.max(from + len) };
        }
        if len as usize >= SHORTEST_RUN {
            self.gather.runs.push(Run { to: self.open.start, from, len });
        } else {
            self.open.clone().zip(from..).for_each(|(to, from)| self.gather.windows.add(to, from));
        }
    }
}
