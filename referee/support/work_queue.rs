//! Sharing jobs out among threads.

use std::{
    iter,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use anyhow::{Context, Result, anyhow};

/// Runs `work` on up to `threads` threads, each drawing from `jobs` in turn. After an error no job is begun.
/// If the machine allows fewer threads, those do it all.
pub(crate) fn share_out<'a, T: Sync>(
    jobs: &'a [T],
    threads: usize,
    work: impl Fn(&mut dyn Iterator<Item = &'a T>) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let draw = || jobs.get(next.fetch_add(1, Ordering::Relaxed));
    let worker = || work(&mut iter::from_fn(draw)).inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed));
    thread::scope(|scope| {
        let mut starts =
            (0..threads.min(jobs.len())).map(|_| thread::Builder::new().spawn_scoped(scope, worker));
        let first = starts.next().transpose().context("cannot start a thread")?;
        let threads: Vec<_> = first.into_iter().chain(starts.map_while(Result::ok)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| anyhow!("a thread panicked"))?)
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn each_job_is_done_once() {
        let (jobs, done) = (Vec::from_iter(0..1000), Mutex::new(Vec::new()));
        share_out(&jobs, 3, |share| {
            share.for_each(|&job| done.lock().unwrap().push(job));
            Ok(())
        })
        .unwrap();
        let mut done = done.into_inner().unwrap();
        done.sort_unstable();
        assert_eq!(done, jobs);
    }
}
