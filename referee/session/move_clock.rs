//! The time that a program has taken over one move. Time spent waiting for a core or a disk never counts.

use std::time::{Duration, Instant};

use crate::process::Activity;

pub(super) struct MoveClock {
    began: Instant,
    cpu_at_start: Duration,
    asleep: Duration,
    /// The program's CPU at the last look, if it was asleep then.
    asleep_at: Option<Duration>,
}

impl MoveClock {
    pub(super) fn start(cpu: Duration) -> MoveClock {
        MoveClock { began: Instant::now(), cpu_at_start: cpu, asleep: Duration::ZERO, asleep_at: None }
    }

    /// Takes in a look at the program after the referee has `waited` for it. One glimpse of sleep proves little,
    /// so only the time between two counts.
    pub(super) fn advance(&mut self, waited: Duration, cpu: Duration, activity: Activity) {
        let is_asleep = matches!(activity, Activity::Asleep | Activity::Reading);
        if let (Some(before), true) = (self.asleep_at, is_asleep) {
            self.asleep += waited.saturating_sub(cpu.saturating_sub(before));
        }
        self.asleep_at = is_asleep.then_some(cpu);
    }

    /// Leaves out a time for which the program was held.
    pub(super) fn skip(&mut self, held: Duration) {
        (self.began, self.asleep_at) = ((self.began + held).min(Instant::now()), None);
    }

    /// Its CPU and its sleep; but threads that work side by side are charged no more than the wall clock shows.
    pub(super) fn read(&self, cpu: Duration) -> Duration {
        self.began.elapsed().min(cpu.saturating_sub(self.cpu_at_start) + self.asleep)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reading after five looks, a second apart.
    fn millis(activity: impl Fn(u32) -> Activity, cpu_a_second: u64) -> u128 {
        let (second, cpu) = (Duration::from_secs(1), Duration::from_millis(cpu_a_second));
        let mut clock = MoveClock { began: Instant::now() - 5 * second, ..MoveClock::start(Duration::ZERO) };
        (1..=5).for_each(|look| clock.advance(second, look * cpu, activity(look)));
        clock.read(5 * cpu).as_millis()
    }

    #[test]
    fn waiting_for_a_core_or_a_disk_is_free() {
        assert_eq!(millis(|_| Activity::Runnable, 10), 50);
        assert_eq!(millis(|_| Activity::OnDisk, 0), 0);
        assert_eq!(millis(|look| if look == 3 { Activity::Asleep } else { Activity::Runnable }, 10), 50);
    }

    #[test]
    fn sleep_counts_and_threads_count_once() {
        assert_eq!(millis(|_| Activity::Asleep, 0), 4000);
        assert!(millis(|_| Activity::Runnable, 100_000) < 100_000);
    }
}
