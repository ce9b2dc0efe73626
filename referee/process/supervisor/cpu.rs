//! Adds up a program's CPU, and notices when it slips past the meter.

use std::{io, os::fd::OwnedFd, time::Duration};

use crate::process::{
    cgroup::CgroupClock,
    os::{Member, TaskClock, Tracer},
    settings::Meter,
};

/// A count by the kernel that includes children which nobody waits for.
enum Clock {
    Cgroup(CgroupClock),
    Task(TaskClock),
}

#[derive(Default)]
pub(super) struct CpuMeter {
    clock: Option<Clock>,
    /// Where there is one, it replaces the sum over the list of processes.
    pub tracer: Option<Tracer>,
    /// The CPU of the processes that have ended and that no member accounts for.
    ended: Duration,
    /// The highest reading.
    pub total: Duration,
    saw_unwaited_child: bool,
    saw_clock_lost: bool,
}

impl CpuMeter {
    /// Made before the program's process, which inherits the task clock.
    pub(super) fn new(best: Meter) -> CpuMeter {
        let clock = (best <= Meter::Perf).then(TaskClock::open).flatten();
        CpuMeter { clock: clock.map(Clock::Task), ..CpuMeter::default() }
    }

    /// Puts the process in its cgroup, or else traces it if `may_trace`.
    pub(super) fn attach(&mut self, pid: i32, cgroup: Option<[OwnedFd; 2]>, may_trace: bool) {
        match cgroup.and_then(|files| CgroupClock::attach(files, pid)) {
            Some(clock) => self.clock = Some(Clock::Cgroup(clock)),
            None => self.tracer = may_trace.then(|| Tracer::attach(pid)).flatten(),
        }
    }

    pub(super) fn kind(&self) -> Meter {
        match self.clock {
            Some(Clock::Cgroup(_)) => Meter::Cgroup,
            Some(Clock::Task(_)) => Meter::Perf,
            None => Meter::Proc,
        }
    }

    pub(super) fn add_reaped(&mut self, cpu: Duration) {
        self.ended += cpu;
    }

    /// Charges what was last seen in each process that is `gone` without its parent having waited for it.
    pub(super) fn add_unwaited(&mut self, gone: &[&Member], before: &[Member], now: &[Member]) {
        for child in gone {
            let [then, now] =
                [before, now].map(|members| members.iter().find(|member| member.pid == child.parent));
            let Some(then) = then else { continue };
            // `SA_NOCLDWAIT` shows in nothing but this mark.
            let has_not_waited =
                now.is_some_and(|now| now.waiting_mark.is_some() && now.waiting_mark == then.waiting_mark);
            if then.ignores_children || (has_not_waited && child.waiting_mark.is_some()) {
                self.ended += child.cpu;
                self.saw_unwaited_child = true;
            }
        }
    }

    pub(super) fn look_for_escapes(&mut self, members: &[Member]) {
        let has_lost = match self.clock {
            Some(Clock::Cgroup(_)) => CgroupClock::has_lost,
            Some(Clock::Task(_)) => TaskClock::has_lost,
            None => return,
        };
        self.saw_clock_lost |= members.iter().any(|member| has_lost(member.pid));
    }

    pub(super) fn read(&mut self, members: &[Member]) -> io::Result<Duration> {
        let listed = || self.ended + members.iter().map(|member| member.cpu).sum::<Duration>();
        let seen = self.tracer.as_ref().map_or_else(listed, Tracer::read);
        self.total = self.total.max(match &self.clock {
            Some(Clock::Cgroup(clock)) => clock.read()?.max(seen),
            Some(Clock::Task(clock)) => clock.correct(seen)?,
            None => seen,
        });
        Ok(self.total)
    }

    /// Work is hidden only if it escapes both the clock and the list of processes.
    pub(super) fn has_missed_some(&self) -> bool {
        self.tracer.is_none() && self.saw_unwaited_child && (self.clock.is_none() || self.saw_clock_lost)
    }
}
