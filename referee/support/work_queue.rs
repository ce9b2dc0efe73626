//! Sharing jobs out among threads.

use std::{
    collections::BTreeMap, iter,
    sync::{Mutex, atomic::{AtomicUsize, Ordering}},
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

/// Does `work` on each job as [`share_out`] does, and gives `take` the results in the jobs' order as they come.
pub(crate) fn in_order<T: Sync, R: Send>(
    jobs: &[T],
    threads: usize,
    work: impl Fn(&T) -> Result<R> + Sync,
    take: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    let shared = Mutex::new((BTreeMap::new(), 0, take));
    share_out(&Vec::from_iter(jobs.iter().enumerate()), threads, |share| {
        for &(at, job) in share {
            let result = work(job)?;
            let (waiting, due, take) = &mut *shared.lock().unwrap();
            waiting.insert(at, result);
            while let Some(result) = waiting.remove(due) {
                *due += 1;
                take(result)?;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_job_is_done_once_and_taken_in_order() {
        let (jobs, mut done) = (Vec::from_iter(0..1000), Vec::new());
        let take = |result| {
            done.push(result);
            Ok(())
        };
        in_order(&jobs, 3, |&job| Ok(job), take).unwrap();
        assert_eq!(done, jobs);
    }
}
