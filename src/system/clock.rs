//! CPU time, and when to stop.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use nix::time::ClockId;

/// Whose CPU time counts, user and system together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    Process,
    Thread,
}

impl Clock {
    pub(crate) fn now(self) -> Duration {
        let clock = match self {
            Clock::Process => ClockId::CLOCK_PROCESS_CPUTIME_ID,
            Clock::Thread => ClockId::CLOCK_THREAD_CPUTIME_ID,
        };
        clock.now().expect("a process can read its own CPU clocks").into()
    }
}

/// A reading of a CPU clock at which work must stop, and a flag that stops it sooner.
#[derive(Clone, Debug)]
pub(crate) struct Deadline {
    clock: Clock,
    at: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
}

impl Deadline {
    pub(crate) const NEVER: Deadline = Deadline { clock: Clock::Thread, at: None, cancel: None };

    pub(crate) fn after(
        clock: Clock,
        allowed: Option<Duration>,
        cancel: Option<Arc<AtomicBool>>,
    ) -> Deadline {
        Deadline { clock, at: allowed.map(|allowed| clock.now().saturating_add(allowed)), cancel }
    }

    /// Costs a system call, so ask once in thousands of nodes.
    pub(crate) fn passed(&self) -> bool {
        self.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed))
            || self.at.is_some_and(|at| self.clock.now() >= at)
    }

    pub(crate) fn left(&self) -> Option<Duration> {
        self.at.map(|at| at.saturating_sub(self.clock.now()))
    }

    /// The deadline that allows this fraction of the time left.
    #[must_use]
    pub(crate) fn share(&self, fraction: f64) -> Deadline {
        let allowed = self.left().map(|left| left.mul_f64(fraction.clamp(0.0, 1.0)));
        Deadline::after(self.clock, allowed, self.cancel.clone())
    }

    /// The sooner of this deadline and `allowed` from now.
    #[must_use]
    pub(crate) fn within(&self, allowed: Duration) -> Deadline {
        let allowed = self.left().map_or(allowed, |left| left.min(allowed));
        Deadline::after(self.clock, Some(allowed), self.cancel.clone())
    }
}
