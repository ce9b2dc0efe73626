//! Sharing jobs out among threads.

use anyhow::Result;
pub(crate) use kalah::support::work_queue::map;

pub(crate) fn share_out<'a, T: Sync>(
    jobs: &'a [T],
    threads: usize,
    work: impl Fn(&mut dyn Iterator<Item = &'a T>) -> Result<()> + Sync,
) -> Result<()> {
    kalah::support::work_queue::share_out(jobs, threads, work)
}
