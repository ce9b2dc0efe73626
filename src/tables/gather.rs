//! Raises a row of entries to those of another, read through a map of columns.
//!
//! The maps that moves make keep order, so they fall into long runs, which need only plain vector loads,
//! and into windows of sixteen neighbours, which need one byte shuffle each. Nothing is read a byte at a time.

use std::ops::Range;

use crate::system::vector::{NO_LANE, SHORTEST_RUN, Value, Vector};

const WINDOW: usize = 16;

struct Run {
    to: u32,
    from: u32,
    len: u32,
}

struct Window {
    to: u32,
    from: u32,
    lanes: [u8; WINDOW],
}

/// A map from some columns of one row to columns of another.
#[derive(Default)]
pub struct Gather {
    runs: Vec<Run>,
    windows: Vec<Window>,
}

impl Gather {
    /// `to[i] = max(to[i], value(from[map(i)]))`. Both rows must have sixteen bytes to spare.
    #[inline(always)]
    pub fn raise(&self, vector: impl Vector, to: &mut [u8], from: &[u8], value: Value) {
        for run in &self.runs {
            let span = |start: u32| start as usize..start as usize + run.len as usize;
            vector.raise_run(&mut to[span(run.to)], &from[span(run.from)], value);
        }
        for window in &self.windows {
            let span = |start: u32| start as usize..start as usize + WINDOW;
            let to = (&mut to[span(window.to)]).try_into().expect("a window's length");
            let from = from[span(window.from)].try_into().expect("a window's length");
            vector.raise_window(to, from, &window.lanes, value);
        }
    }
}

/// Collects a map one column at a time, in rising order.
#[derive(Default)]
pub struct GatherBuilder {
    gather: Gather,
    open: Range<u32>,
    open_from: u32,
}

impl GatherBuilder {
    #[inline]
    pub fn add(&mut self, to: usize, from: u64) {
        let (to, from) = (to as u32, from as u32);
        if to != self.open.end || from != self.open_from + self.open.len() as u32 {
            self.close_run();
            (self.open, self.open_from) = (to..to, from);
        }
        self.open.end += 1;
    }

    /// The map, unless it has no column.
    pub fn finish(mut self) -> Option<Gather> {
        self.close_run();
        self.gather.windows.shrink_to_fit();
        (self.gather.runs.len() + self.gather.windows.len() > 0).then_some(self.gather)
    }

    fn close_run(&mut self) {
        if self.open.len() >= SHORTEST_RUN {
            let len = self.open.len() as u32;
            return self.gather.runs.push(Run { to: self.open.start, from: self.open_from, len });
        }
        for (to, from) in self.open.clone().zip(self.open_from..) {
            let lane = to as usize % WINDOW;
            let start = to - lane as u32;
            match self.gather.windows.last_mut() {
                Some(last) if last.to == start && from.wrapping_sub(last.from) < WINDOW as u32 => {
                    last.lanes[lane] = (from - last.from) as u8;
                }
                _ => {
                    let mut lanes = [NO_LANE; WINDOW];
                    lanes[lane] = 0;
                    self.gather.windows.push(Window { to: start, from, lanes });
                }
            }
        }
    }
}
