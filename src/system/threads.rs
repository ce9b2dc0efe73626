//! Shares work between threads.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// Deep enough for a search to the end of the longest game.
pub(crate) const STACK_BYTES: usize = 4 << 20;

/// Runs `work` here and on up to `threads - 1` more threads, as the system allows. This thread's result
/// comes first.
pub(crate) fn together<R: Send>(threads: usize, work: impl Fn() -> R + Sync) -> Vec<R> {
    if threads <= 1 {
        return vec![work()];
    }
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let join = |helper: thread::ScopedJoinHandle<R>| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        std::iter::once(work()).chain(helpers.into_iter().map(join)).collect()
    })
}

/// `work(0)`, `work(1)`, … in that order, whichever thread did each.
pub(crate) fn map<R: Send>(threads: usize, jobs: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let share = || {
        let jobs =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&job| job < jobs);
        jobs.map(|job| (job, work(job))).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = together(threads.min(jobs), share).into_iter().flatten().collect();
    results.sort_by_key(|&(job, _)| job);
    results.into_iter().map(|(_, result)| result).collect()
}
