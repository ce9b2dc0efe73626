//! Hands games out to threads, and hands out again those that the machine spoiled.
//!
//! The usual cause is a shortage of processes, memory or disk. So a thread whose game fails leaves it to the
//! others and ends, and only the last thread tries again by itself.

use std::{collections::VecDeque, io, sync::Mutex, time::Duration};

/// The last thread's pauses between tries of one game.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];

pub(super) struct Queue<T>(Mutex<State<T>>);

struct State<T> {
    waiting: VecDeque<T>,
    threads: usize,
    /// The job that the last thread is repeating, and how often it has failed.
    failing: Option<(T, usize)>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Retry {
    /// The caller must end, and leaves this many threads.
    ByOthers(usize),
    After(Duration),
    Never,
}

impl<T: Copy + PartialEq> Queue<T> {
    pub(super) fn new(jobs: impl IntoIterator<Item = T>) -> Queue<T> {
        Queue(Mutex::new(State { waiting: jobs.into_iter().collect(), threads: 0, failing: None }))
    }

    /// Starts up to `most` threads, and fails only if not even one starts. None gets a job before all are counted.
    pub(super) fn start_threads(&self, most: usize, start: impl Fn() -> io::Result<()>) -> io::Result<()> {
        let mut state = self.0.lock().unwrap();
        while state.threads < most.min(state.waiting.len()) {
            match start() {
                Ok(()) => state.threads += 1,
                Err(error) if state.threads == 0 => return Err(error),
                Err(_) => break,
            }
        }
        Ok(())
    }

    /// The caller must end if there is none.
    pub(super) fn take(&self) -> Option<T> {
        let mut state = self.0.lock().unwrap();
        state.threads -= usize::from(state.waiting.is_empty());
        state.waiting.pop_front()
    }

    pub(super) fn put_back(&self, job: T) -> Retry {
        let mut state = self.0.lock().unwrap();
        state.waiting.push_front(job);
        if state.threads > 1 {
            state.threads -= 1;
            return Retry::ByOthers(state.threads);
        }
        let failures =
            state.failing.filter(|&(failing, _)| failing == job).map_or(0, |(_, failures)| failures);
        state.failing = Some((job, failures + 1));
        PAUSES.get(failures).map_or(Retry::Never, |&pause| Retry::After(pause))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn threads_end_one_by_one_and_the_last_tries_each_job_three_times() {
        let queue = Queue::new([1, 2, 3]);
        queue.start_threads(8, || Ok(())).unwrap();
        let fail = || queue.put_back(queue.take().unwrap());
        let [short, long] = PAUSES.map(Retry::After);
        assert_eq!([fail(), fail(), fail()], [Retry::ByOthers(2), Retry::ByOthers(1), short]);
        assert_eq!(queue.take(), Some(1));
        assert_eq!([fail(), fail(), fail()], [Retry::After(PAUSES[0]), long, Retry::Never]);
    }

    #[test]
    fn a_job_is_never_left_to_a_thread_that_has_ended() {
        let queue = Queue::new([1, 2]);
        queue.start_threads(2, || Ok(())).unwrap();
        assert_eq!([queue.take(), queue.take(), queue.take()], [Some(1), Some(2), None]);
        assert_eq!(queue.put_back(1), Retry::After(PAUSES[0]));
    }

    #[test]
    fn one_thread_is_enough() {
        for room in [0, 1] {
            let (queue, left) = (Queue::new([1, 2]), Cell::new(room));
            let start = || if left.replace(0) > 0 { Ok(()) } else { Err(io::ErrorKind::WouldBlock.into()) };
            assert_eq!(queue.start_threads(2, start).is_ok(), room == 1);
            assert_eq!(queue.0.lock().unwrap().threads, room);
        }
    }
}
