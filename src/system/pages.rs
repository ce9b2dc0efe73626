//! Big tables in memory of their own: zero until touched, and on huge pages where the kernel has them.

use std::{
    fs::File,
    io, slice,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
    time::Duration,
};

use memmap2::{Mmap, MmapOptions, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;
/// To fill memory that has to be faulted in, on a slow machine.
pub(crate) const SECONDS_A_BYTE: f64 = 2.5e-9;

struct Pages {
    map: MmapRaw,
    skipped: usize,
    len: usize,
}

impl Pages {
    fn new(len: usize) -> io::Result<Pages> {
        // A huge page is cleared whole on first touch, which small tables should not pay for.
        let slack = if len >= HUGE_PAGE { HUGE_PAGE } else { 0 };
        let map = MmapRaw::from(MmapOptions::new().len(len + slack).no_reserve_swap().map_anon()?);
        let skipped = if slack == 0 { 0 } else { map.as_ptr().align_offset(HUGE_PAGE) };
        #[cfg(target_os = "linux")]
        if slack > 0 {
            // Only advice: small pages give the same results, more slowly.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Pages { map, skipped, len })
    }

    fn start(&self) -> *mut u8 {
        self.map.as_mut_ptr().wrapping_add(self.skipped)
    }
}

/// Words that threads share without locks.
pub(crate) struct Words(Pages);

impl Words {
    pub(crate) fn zeroed(count: usize) -> io::Result<Words> {
        Pages::new(count * size_of::<u64>()).map(Words)
    }
}

impl std::ops::Deref for Words {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is page-aligned, initialised, `len` long, and only ever reached as atomics.
        unsafe { slice::from_raw_parts(self.0.start().cast(), self.0.len / size_of::<u64>()) }
    }
}

/// Bytes that grow at the end, while any number of threads read what is finished.
pub(crate) struct Arena {
    pages: Pages,
    finished: AtomicUsize,
    writer: Mutex<()>,
}

impl Arena {
    pub(crate) fn with_capacity(bytes: usize) -> io::Result<Arena> {
        Ok(Arena { pages: Pages::new(bytes)?, finished: AtomicUsize::new(0), writer: Mutex::new(()) })
    }

    pub(crate) fn finished(&self) -> &[u8] {
        // SAFETY: finished bytes lie within the mapping and are never written again.
        unsafe { slice::from_raw_parts(self.pages.start(), self.finished.load(Ordering::Acquire)) }
    }

    /// Lets `fill` write from the finished bytes up to `end`. They count as finished if it returns true;
    /// if not, the next call finds them as they were left.
    pub(crate) fn extend(&self, end: usize, fill: impl FnOnce(&[u8], &mut [u8]) -> bool) -> bool {
        let _only_writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let finished = self.finished();
        if end <= finished.len() {
            return true;
        }
        assert!(end <= self.pages.len, "past the arena's capacity");
        // SAFETY: the range is within the mapping; no reader is given it, and the lock keeps other writers out.
        let fresh = unsafe {
            slice::from_raw_parts_mut(self.pages.start().add(finished.len()), end - finished.len())
        };
        let filled = fill(finished, fresh);
        if filled {
            self.finished.store(end, Ordering::Release);
        }
        filled
    }
}

/// Maps a file that is only ever replaced whole, by renaming another over it.
pub(crate) fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: a rename leaves the mapped contents alone. Changing a table in place while it is in use is
    // ruled out in the manual, as for any mapped file.
    unsafe { Mmap::map(file) }
}

/// Asks for a cache line ahead of its use. The address need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch reads nothing and cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address.addr(), options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// The fresh memory that can be filled in this share of the time left.
pub(crate) fn affordable_bytes(left: Option<Duration>, share: f64) -> f64 {
    left.map_or(f64::INFINITY, |left| left.as_secs_f64() * share / SECONDS_A_BYTE)
}
