//! All the processes of one program: what they have used, and their end.

use std::{
    collections::HashMap,
    io, thread,
    time::{Duration, Instant},
};

use crate::process::{
    job::{Job, Limits, MOST_TASKS, Workspace},
    os::{self, Member, ProcessList, Reaped, TaskClock},
    settings::Meter,
    status::{Activity, Breach, Ending},
};

const CHECK_EVERY: Duration = Duration::from_millis(50);
const CHECK_BY_PS_EVERY: Duration = Duration::from_millis(125);
const CHECK_AT_MOST_EVERY: Duration = Duration::from_millis(5);
/// A process that SIGKILL does not end in this time is stuck in the kernel, or is another user's.
const KILL_PATIENCE: Duration = Duration::from_secs(10);

/// Dropping it kills them all.
pub(super) struct Tree {
    list: ProcessList,
    clock: Option<TaskClock>,
    limits: Limits,
    is_sandboxed: bool,
    exempt_bytes: u64,
    /// The first process, until it is reaped; after that its number may be anyone's.
    first: Option<i32>,
    has_children: bool,
    members: Vec<Member>,
    /// The CPU of the processes that have ended and that no member accounts for.
    ended_cpu: Duration,
    /// The CPU last seen in each member whose parent will not wait for it.
    unwaited: HashMap<i32, Duration>,
    cpu: Duration,
    killed: bool,
}

impl Tree {
    /// Made before the program starts. Mapping the `exempt_bytes` of its own files costs it no memory.
    pub(super) fn new(job: &Job, exempt_bytes: u64) -> io::Result<Tree> {
        let by_proc = (job.settings.meter != Meter::Posix).then(ProcessList::by_proc).flatten();
        if by_proc.is_some() {
            os::adopt_orphans()?;
        }
        Ok(Tree {
            list: by_proc.unwrap_or(ProcessList::Ps { group: None }),
            clock: (by_proc.is_some() && job.settings.meter == Meter::Perf).then(TaskClock::open).flatten(),
            limits: job.limits,
            is_sandboxed: job.workspace == Workspace::Sandbox,
            exempt_bytes,
            first: None,
            has_children: false,
            members: Vec::new(),
            ended_cpu: Duration::ZERO,
            unwaited: HashMap::new(),
            cpu: Duration::ZERO,
            killed: false,
        })
    }

    pub(super) fn plant(&mut self, first: i32) {
        (self.first, self.has_children) = (Some(first), true);
        if let ProcessList::Ps { group } = &mut self.list {
            *group = Some(first);
        }
    }

    pub(super) fn meter(&self) -> Meter {
        match (self.list, &self.clock) {
            (ProcessList::Ps { .. }, _) => Meter::Posix,
            (_, Some(_)) => Meter::Perf,
            (_, None) => Meter::Proc,
        }
    }

    /// The CPU as of the last check.
    pub(super) fn cpu(&self) -> Duration {
        self.cpu
    }

    /// Short enough that all the threads together cannot get far past the budget.
    pub(super) fn check_interval(&self) -> Duration {
        if self.meter() == Meter::Posix {
            return CHECK_BY_PS_EVERY;
        }
        let left = self.limits.cpu.filter(|_| !self.killed).map(|limit| limit.saturating_sub(self.cpu));
        left.map_or(CHECK_EVERY, |left| {
            (left / self.tasks().max(1) as u32).clamp(CHECK_AT_MOST_EVERY, CHECK_EVERY)
        })
    }

    fn tasks(&self) -> u64 {
        self.members.iter().map(|member| member.threads).sum()
    }

    /// Reads the meter, and gives the limit that has been passed.
    pub(super) fn check(&mut self, memory_too: bool) -> io::Result<Option<Breach>> {
        if self.killed {
            return Ok(None);
        }
        self.count()?;
        let seen = self.ended_cpu + self.members.iter().map(|member| member.cpu).sum::<Duration>();
        self.cpu = self.cpu.max(self.clock.as_ref().map_or(Ok(seen), |clock| clock.correct(seen))?);
        if let Some(limit) = self.limits.cpu.filter(|&limit| self.cpu > limit) {
            return Ok(Some(Breach::Cpu { used: self.cpu, limit }));
        }
        if memory_too { self.size_breach() } else { Ok(None) }
    }

    /// Whether the program is past its memory or tasks, leaving the CPU as it stands.
    pub(super) fn is_too_big(&mut self) -> io::Result<bool> {
        self.count()?;
        Ok(self.size_breach()?.is_some())
    }

    fn count(&mut self) -> io::Result<()> {
        self.members = if self.is_gone() { Vec::new() } else { self.list.members()? };
        let before = std::mem::take(&mut self.unwaited);
        self.unwaited.extend(self.members.iter().filter(|m| m.unwaited).map(|m| (m.pid, m.cpu)));
        for (pid, cpu) in before {
            if !os::exists(pid) {
                self.ended_cpu += cpu;
            }
        }
        Ok(())
    }

    fn size_breach(&self) -> io::Result<Option<Breach>> {
        if self.is_sandboxed && self.tasks() > MOST_TASKS {
            return Ok(Some(Breach::Tasks(self.tasks())));
        }
        let limit = self.limits.memory_mib;
        let excess = || self.list.memory_above(&self.members, limit << 20, self.exempt_bytes);
        // Shares shift as processes fork and exit, so one reading alone can count a page twice.
        let confirmed = if excess()?.is_some() { excess()? } else { None };
        Ok(confirmed.map(|bytes| Breach::Memory { mib: bytes.div_ceil(1 << 20), limit }))
    }

    pub(super) fn activity(&self, input_inode: u64) -> io::Result<Activity> {
        self.list.activity(&self.members, input_inode)
    }

    /// Collects the processes that have ended, and gives how the first did if it is among them.
    pub(super) fn reap(&mut self) -> Option<Ending> {
        let mut first_ending = None;
        loop {
            match os::reap() {
                Reaped::Child { pid, ending, cpu } => {
                    self.ended_cpu += cpu;
                    self.unwaited.remove(&pid);
                    if self.first.take_if(|first| *first == pid).is_some() {
                        first_ending = Some(ending);
                    }
                }
                rest => {
                    self.has_children = matches!(rest, Reaped::NoneYet);
                    return first_ending;
                }
            }
        }
    }

    pub(super) fn is_gone(&mut self) -> bool {
        let ProcessList::Ps { group } = &mut self.list else { return !self.has_children };
        // Once a group is empty its number may be given to another.
        group.take_if(|group| self.first.is_none() && !os::group_exists(*group));
        group.is_none()
    }

    pub(super) fn kill(&mut self) {
        let began = Instant::now();
        let mut pause = Duration::from_micros(200);
        while !self.killed && !self.is_gone() && began.elapsed() < KILL_PATIENCE {
            // Listed first, since without adoption a dead parent's children are lost from sight.
            let members = self.list.members().unwrap_or_default();
            self.first.into_iter().for_each(os::kill_group);
            members.iter().for_each(|member| os::kill(member.pid));
            thread::sleep(pause);
            pause = (2 * pause).min(CHECK_AT_MOST_EVERY);
            self.reap();
        }
        self.killed = true;
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}
