//! Adds up a program's CPU by the best clock that the kernel allows, and notices when work slips past it.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Read},
    os::{fd::OwnedFd, unix::fs::FileExt},
    path::{Path, PathBuf},
    sync::LazyLock,
    thread,
    time::Duration,
};

use super::{
    Meter,
    listing::{Member, stolen_time},
    os::{self, Change, Reaped},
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
    tracer: Option<Tracer>,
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

    /// Collects a process that has ended, and charges its CPU.
    pub(super) fn reap(&mut self) -> Reaped {
        let reaped = self.tracer.as_mut().map_or_else(|| os::reap(-1), Tracer::reap);
        if let Reaped::Child { cpu, .. } = reaped {
            self.ended += cpu;
        }
        reaped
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

/// The referee's process id follows.
const PREFIX: &str = "kalah-seat-";

/// The referee's own cgroup, after the empty ones that a killed referee left in it have been removed.
static PARENT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = memberships.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let mounts = ["/sys/fs/cgroup", "/sys/fs/cgroup/unified"].map(|mount| Path::new(mount).join(own));
    let parent = mounts.into_iter().find(|folder| folder.join("cgroup.controllers").exists())?;
    for sibling in fs::read_dir(&parent).ok()?.flatten() {
        let maker = || sibling.file_name().to_str()?.strip_prefix(PREFIX)?.split('-').next()?.parse().ok();
        if maker().is_some_and(|pid| !os::exists(pid)) {
            let _ = fs::remove_dir(sibling.path());
        }
    }
    Some(parent)
});

/// A cgroup v2 for one program, whose `cpu.stat` counts every process that was ever in it. It needs no controller.
/// The referee holds it. Dropping it kills what is left in the cgroup, and removes it.
pub(super) struct Cgroup(PathBuf);

impl Cgroup {
    /// None unless the referee's own cgroup is delegated to its user.
    pub(super) fn create() -> Option<Cgroup> {
        let folder =
            PARENT.as_ref()?.join(format!("{PREFIX}{}-{:016x}", std::process::id(), fastrand::u64(..)));
        fs::create_dir(&folder).ok().map(|()| Cgroup(folder))
    }

    /// What a supervisor needs for a [`CgroupClock`]. The folder itself would be a way out of the sandbox.
    pub(super) fn files(&self) -> io::Result<[File; 2]> {
        Ok([
            File::options().write(true).open(self.0.join("cgroup.procs"))?,
            File::open(self.0.join("cpu.stat"))?,
        ])
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        // Only a program that has killed its supervisor leaves processes, which take a moment to die.
        for _ in 0..100 {
            if fs::remove_dir(&self.0).is_ok() || fs::write(self.0.join("cgroup.kill"), "1").is_err() {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}

/// The supervisor's side of a [`Cgroup`].
struct CgroupClock {
    statistics: File,
}

impl CgroupClock {
    /// Moves a process into the cgroup whose [`Cgroup::files`] these are, if the kernel allows that.
    fn attach([members, statistics]: [OwnedFd; 2], pid: i32) -> Option<CgroupClock> {
        File::from(members).write_all_at(pid.to_string().as_bytes(), 0).ok()?;
        Some(CgroupClock { statistics: statistics.into() })
    }

    fn read(&self) -> io::Result<Duration> {
        let mut start = [0; 64];
        let length = self.statistics.read_at(&mut start, 0)?;
        let text = String::from_utf8_lossy(&start[..length]);
        let micros = text.strip_prefix("usage_usec ").and_then(|rest| rest.lines().next()?.parse().ok());
        micros
            .map(Duration::from_micros)
            .ok_or_else(|| io::Error::other("a cgroup's cpu.stat has no usage_usec"))
    }

    /// Without the sandbox, a process can move itself to any other cgroup of its user's.
    fn has_lost(pid: i32) -> bool {
        fs::read_to_string(format!("/proc/{pid}/cgroup"))
            .is_ok_and(|memberships| !memberships.contains(PREFIX))
    }
}

/// Counts the CPU of every program that this process starts from now on, with all their descendants.
struct TaskClock {
    counter: File,
    stolen_before: Duration,
}

impl TaskClock {
    fn open() -> Option<TaskClock> {
        Some(TaskClock { counter: os::open_task_clock()?, stolen_before: stolen_time() })
    }

    /// A process that runs a file which it cannot read loses the clock, and is closed to inspection from then on.
    fn has_lost(pid: i32) -> bool {
        fs::read_link(format!("/proc/{pid}/exe"))
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    }

    /// The CPU to charge, given what was `seen` in the processes themselves.
    fn correct(&self, seen: Duration) -> io::Result<Duration> {
        let mut count = [0; 8];
        (&self.counter).read_exact(&mut count)?;
        let clocked = Duration::from_nanos(u64::from_ne_bytes(count));
        if clocked <= seen {
            return Ok(seen);
        }
        Ok(less_stolen(clocked, seen, stolen_time().saturating_sub(self.stolen_before)))
    }
}

/// The clock runs on while a hypervisor or an interrupt has the core, which is no fault of the player's. All that
/// the machine lost so is forgiven, up to as much again as was seen.
fn less_stolen(clocked: Duration, seen: Duration, stolen: Duration) -> Duration {
    seen.max(clocked.saturating_sub(stolen.min(seen)))
}

/// Counts CPU by tracing, which needs no privilege. The kernel shows each traced process to its tracer when it ends,
/// even one that its parent does not wait for or that has run a file which it cannot read. See ptrace(2).
struct Tracer {
    /// Threads too, which have no clock of their own to add.
    living: HashSet<i32>,
    ended_cpu: Duration,
}

impl Tracer {
    fn attach(pid: i32) -> Option<Tracer> {
        os::trace(pid).ok().map(|()| Tracer { living: HashSet::from([pid]), ended_cpu: Duration::ZERO })
    }

    fn read(&self) -> Duration {
        self.ended_cpu + self.living.iter().filter_map(|&pid| os::process_cpu(pid)).sum::<Duration>()
    }

    /// Resumes what has stopped, and collects the next process or thread that has ended, once its clock is read.
    fn reap(&mut self) -> Reaped {
        // A storm of signals must not keep the supervisor from its other work.
        const MOST_STOPS: usize = 256;
        for _ in 0..MOST_STOPS {
            match os::next_change() {
                None => return Reaped::NoChildren,
                Some(Change { pid: 0, .. }) => break,
                // Each new thread stops once before it runs.
                Some(Change { pid, stop: Some(status) }) => {
                    self.living.insert(pid);
                    os::resume(pid, status);
                }
                Some(Change { pid, stop: None }) => {
                    // An orphan is shown a second time, when this process has adopted it.
                    if self.living.remove(&pid) {
                        self.ended_cpu += os::process_cpu(pid).unwrap_or_default();
                    }
                    return os::reap(pid);
                }
            }
        }
        Reaped::NoneYet
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stolen_time_is_forgiven_and_hidden_work_is_not() {
        let charged = |figures: [u64; 3]| {
            let [clocked, seen, stolen] = figures.map(Duration::from_millis);
            less_stolen(clocked, seen, stolen).as_millis()
        };
        assert_eq!([[2045, 2000, 80], [2500, 2000, 0], [500, 20, 9000]].map(charged), [2000, 2500, 480]);
    }
}
