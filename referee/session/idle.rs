//! How long the referee waits for a move. Time spent waiting for a core never counts.

use std::{fmt, time::Duration};

use crate::process::Activity;

/// A runtime's housekeeping threads stay under this share of a core while the program waits for input.
const HOUSEKEEPING_SHARE: f64 = 0.01;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Expired {
    /// It did nothing for the whole of `--silence`.
    Silent(Duration),
    /// It kept waking, but slept through the wall limit.
    Trickled(Duration),
}

impl fmt::Display for Expired {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Expired::Silent(time) => write!(f, "did nothing for {} s", time.as_secs_f64()),
            Expired::Trickled(time) => {
                write!(f, "slept through the wall limit of {} s", time.as_secs_f64())
            }
        }
    }
}

pub(crate) struct IdleTimeout {
    silence: Duration,
    wall_limit: Duration,
    cpu: Duration,
    silent: Duration,
    asleep: Duration,
}

impl IdleTimeout {
    pub(crate) fn new(silence: Duration, budget: Duration) -> IdleTimeout {
        let zero = Duration::ZERO;
        IdleTimeout { silence, wall_limit: 2 * budget + 4 * silence, cpu: zero, silent: zero, asleep: zero }
    }

    /// Starts afresh for the next move.
    pub(crate) fn reset(&mut self) {
        (self.silent, self.asleep) = (Duration::ZERO, Duration::ZERO);
    }

    /// Takes in a look at the program after the referee has `waited` for it.
    pub(crate) fn advance(&mut self, waited: Duration, cpu: Duration, activity: Activity) -> Option<Expired> {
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
            return Some(Expired::Silent(self.silence));
        }
        (self.asleep >= self.wall_limit).then_some(Expired::Trickled(self.wall_limit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn outcome(activity: Activity, micros_a_second: u64) -> Option<(u64, Expired)> {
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
        assert_eq!(outcome(Activity::Asleep, 0), Some((3, Expired::Silent(3 * SECOND))));
        assert_eq!(outcome(Activity::Asleep, 500), Some((32, Expired::Trickled(32 * SECOND))));
        assert_eq!(outcome(Activity::Reading, 500), Some((3, Expired::Silent(3 * SECOND))));
    }
}
