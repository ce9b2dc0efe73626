//! Byte shuffles between two rows, sixteen columns at a time.

use super::kernels::{Lanes, Value, Vector, WINDOW};

const NO_LANE: u8 = 0x80;

struct Window {
    to: u32,
    from: u32,
    lanes: Lanes,
}

/// A list of windows that knows how far they reach, so that one check of a row's length covers them all.
#[derive(Default)]
pub(crate) struct Windows {
    list: Vec<Window>,
    to_end: usize,
    from_end: usize,
}

/// Several rows that are treated alike.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub count: u32,
    pub to_stride: u32,
    pub from_stride: u32,
}

impl Rows {
    pub(crate) const ONE: Rows = Rows { count: 1, to_stride: 0, from_stride: 0 };
}

impl Windows {
    /// Maps one more column. Neighbours share a window if they are added in rising order.
    #[inline]
    pub(crate) fn add(&mut self, to: u32, from: u32) {
        let lane = to as usize % WINDOW;
        let to = to - lane as u32;
        match self.list.last_mut() {
            Some(last) if last.to == to && from.wrapping_sub(last.from) < WINDOW as u32 => {
                last.lanes[lane] = (from - last.from) as u8;
            }
            _ => {
                let mut lanes = [NO_LANE; WINDOW];
                lanes[lane] = 0;
                self.list.push(Window { to, from, lanes });
                self.to_end = self.to_end.max(to as usize + WINDOW);
                self.from_end = self.from_end.max(from as usize + WINDOW);
            }
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.list.shrink_to_fit();
    }

    /// `to[i] = max(to[i], value(from[map(i)]))` in each row. The last row needs a window's bytes to spare.
    #[inline(always)]
    pub(crate) fn raise(&self, vector: impl Vector, to: &mut [u8], from: &[u8], rows: Rows, value: Value) {
        let fits = |len: usize, stride: u32, end: usize| {
            u64::from(rows.count.saturating_sub(1)) * u64::from(stride) + end as u64 <= len as u64
        };
        assert!(
            fits(to.len(), rows.to_stride, self.to_end) && fits(from.len(), rows.from_stride, self.from_end)
        );
        for window in &self.list {
            let (mut to_at, mut from_at, lanes) = (window.to as usize, window.from as usize, window.lanes);
            for _ in 0..rows.count {
                // SAFETY: `add` keeps every window within the two ends, and the assertion keeps those ends
                // within the slices in every row. Byte arrays need no alignment.
                let (to, from) =
                    unsafe { (&mut *to.as_mut_ptr().add(to_at).cast(), &*from.as_ptr().add(from_at).cast()) };
                vector.raise_window(to, from, &lanes, value);
                (to_at, from_at) = (to_at + rows.to_stride as usize, from_at + rows.from_stride as usize);
            }
        }
    }
}
