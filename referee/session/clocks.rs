//! How long a program has taken over a move, and how long it is waited for. Waiting for a core never counts.

use std::time::{Duration, Instant};

use super::Cause;
use crate::process::Activity;

/// A runtime's housekeeping threads stay under this share of a core while the program waits for input.
const HOUSEKEEPING_SHARE: f64 = 0.01;

pub(super) struct IdleTimeout {
    silence: Duration,
    wall_limit: Duration,
    cpu: Duration,
    silent: Duration,
    asleep: Duration,
}

impl IdleTimeout {
    pub(super) fn new(silence: Duration, budget: Duration) -> IdleTimeout {
        let zero = Duration::ZERO;
        IdleTimeout { silence, wall_limit: 2 * budget + 4 * silence, cpu: zero, silent: zero, asleep: zero }
    }

    /// Starts afresh for the next move.
    pub(super) fn reset(&mut self) {
        (self.silent, self.asleep) = (Duration::ZERO, Duration::ZERO);
    }

    /// Takes in a look at the program after the referee has `waited` for it.
    pub(super) fn advance(&mut self, waited: Duration, cpu: Duration, activity: Activity) -> Option<Cause> {
        let used = cpu.saturating_sub(std::mem::replace(&mut self.cpu, cpu));
        let idle = match activity {
            Activity::Runnable | Activity::OnDisk => false,
            Activity::Reading => used <= waited.mul_f64(HOUSEKEEPING_SHARE),
            Activity::Asleep => used.is_zero(),
        };
        self.silent = if idle { self.silent + waited } else { Duration::ZERO };
        if activity != Activity::Runnable {
            self.asleep += waited;
        }
        if self.silent >= self.silence {
            return Some(Cause::Silent { seconds: self.silence.as_secs_f64() });
        }
        (self.asleep >= self.wall_limit).then_some(Cause::Trickled { seconds: self.wall_limit.as_secs_f64() })
    }
}

/// The time taken over one move. Waiting for a disk does not count either.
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

    const SECOND: Duration = Duration::from_secs(1);

    fn outcome(activity: Activity, micros_a_second: u64) -> Option<(u64, Cause)> {
        let mut timeout = IdleTimeout::new(3 * SECOND, 10 * SECOND);
        let mut look = |n| timeout.advance(SECOND, Duration::from_micros(n * micros_a_second), activity);
        (1..1000).find_map(|second| Some((second, look(second)?)))
    }

    #[test]
    fn a_program_starved_of_a_core_is_never_silent() {
        assert_eq!(outcome(Activity::Runnable, 0), None);
    }

    #[test]
    fn a_trickle_delays_the_verdict_unless_the_program_waits_for_input() {
        assert_eq!(outcome(Activity::Asleep, 0), Some((3, Cause::Silent { seconds: 3.0 })));
        assert_eq!(outcome(Activity::Asleep, 500), Some((32, Cause::Trickled { seconds: 32.0 })));
        assert_eq!(outcome(Activity::Reading, 500), Some((3, Cause::Silent { seconds: 3.0 })));
    }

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
