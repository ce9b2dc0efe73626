//! Shares work out among threads. The calling thread works too, so the work is done even where no other can start.

use std::{
    iter,
    sync::{Mutex, PoisonError},
    thread,
};

/// Deep enough for a search to the end of the longest game.
pub(crate) const STACK_BYTES: usize = 4 << 20;

/// Runs `work` here and on up to `threads - 1` more threads. This thread's result comes first.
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
        iter::once(work()).chain(helpers.into_iter().map(join)).collect()
    })
}

/// Runs `work` on up to `threads` threads, each of which draws from `jobs` in turn.
///
/// # Errors
/// One that `work` returned. No job is begun after it.
pub fn share_out<J, E: Send>(
    jobs: impl IntoIterator<Item = J, IntoIter: ExactSizeIterator + Send>,
    threads: usize,
    work: impl Fn(&mut dyn Iterator<Item = J>) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let jobs = jobs.into_iter();
    if jobs.len() == 0 {
        return Ok(());
    }
    let (threads, queue) = (threads.min(jobs.len()), Mutex::new(Some(jobs)));
    let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let worker = || work(&mut iter::from_fn(|| queue().as_mut()?.next())).inspect_err(|_| *queue() = None);
    together(threads, worker).into_iter().collect()
}

/// The result of `work` for each job, in the order of the jobs.
pub fn map<J: Sync, R: Send>(jobs: &[J], threads: usize, work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
    let Ok(()) = share_out(iter::zip(jobs, &mut results), threads, |share| {
        share.for_each(|(job, result)| *result = Some(work(job)));
        Ok::<(), std::convert::Infallible>(())
    });
    results.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_job_is_done_once_and_keeps_its_place() {
        let jobs = Vec::from_iter(0..1000);
        assert_eq!(map(&jobs, 3, |job| job + 1), Vec::from_iter(1..=1000));
    }

    #[test]
    fn an_error_is_returned_and_ends_the_work() {
        let mut done = [false; 4];
        let outcome = share_out(done.iter_mut().enumerate(), 1, |share| {
            for (job, done) in share {
                *done = if job == 2 { return Err(job) } else { true };
            }
            Ok(())
        });
        assert_eq!((outcome, done), (Err(2), [true, true, false, false]));
    }
}
