//! All the processes of one program: their list, their CPU, and their end.

use std::{
    io, mem,
    os::fd::OwnedFd,
    thread,
    time::{Duration, Instant},
};

use nix::sys::signal::Signal;

use super::{
    Job, Meter,
    listing::{Member, ProcessList},
    meter::CpuMeter,
    os::{self, Reaped},
    wire::{Activity, Ending},
};

/// A process that SIGKILL does not end in this time is stuck in the kernel, or is another user's.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_KILL_PAUSE: Duration = Duration::from_millis(5);
/// A storm of exits must not keep the supervisor from its other work.
const MOST_REAPED: usize = 1024;

/// Dropping it kills them all.
pub(super) struct Tree {
    list: ProcessList,
    may_trace: bool,
    pub cpu: CpuMeter,
    /// The first process, until it is reaped; after that its number may be anyone's.
    first: Option<i32>,
    has_children: bool,
    /// As last listed.
    pub members: Vec<Member>,
    pub peak_mib: u64,
    pub peak_tasks: u64,
    pub is_killed: bool,
}

impl Tree {
    /// Made before the program's process.
    pub(super) fn new(job: &Job) -> io::Result<Tree> {
        let by_proc = (job.settings.meter != Meter::Posix).then(ProcessList::by_proc).flatten();
        if by_proc.is_some() {
            os::adopt_orphans()?;
        }
        // Without the sandbox a program could kill its tracer, and its author may want a debugger.
        let wants_tracer = by_proc.is_some() && job.is_sandboxed() && job.limits.cpu.is_some();
        Ok(Tree {
            list: by_proc.unwrap_or(ProcessList::Ps { group: None }),
            may_trace: wants_tracer && os::forbid_untraced_children().is_ok(),
            cpu: CpuMeter::new(by_proc.map_or(Meter::Posix, |_| job.settings.meter)),
            first: None,
            has_children: false,
            members: Vec::new(),
            peak_mib: 0,
            peak_tasks: 0,
            is_killed: false,
        })
    }

    /// Takes in the first process, before it runs the program.
    pub(super) fn attach(&mut self, first: i32, cgroup: Option<[OwnedFd; 2]>) {
        (self.first, self.has_children) = (Some(first), true);
        match &mut self.list {
            ProcessList::Ps { group } => *group = Some(first),
            ProcessList::Proc => self.cpu.attach(first, cgroup, self.may_trace),
        }
    }

    pub(super) fn meter(&self) -> Meter {
        match self.list {
            ProcessList::Ps { .. } => Meter::Posix,
            ProcessList::Proc => self.cpu.kind(),
        }
    }

    pub(super) fn tasks(&self) -> u64 {
        self.members.iter().map(|member| member.threads).sum()
    }

    /// Lists the processes anew.
    pub(super) fn refresh(&mut self) -> io::Result<()> {
        let before = mem::take(&mut self.members);
        // Found first, so that the new list shows each parent as it was after its child had gone.
        let gone: Vec<_> = before.iter().filter(|member| !os::exists(member.pid)).collect();
        self.members = if self.is_gone() { Vec::new() } else { self.list.members()? };
        self.cpu.add_unwaited(&gone, &before, &self.members);
        self.peak_tasks = self.peak_tasks.max(self.tasks());
        Ok(())
    }

    /// The members' memory in bytes, if it is above `limit`. The first `exempt` bytes of shared memory are free.
    pub(super) fn memory_above(&self, limit: u64, exempt: u64) -> io::Result<Option<u64>> {
        let excess = || self.list.memory_above(&self.members, limit, exempt);
        // Shares shift as processes fork and exit, so one reading alone can count a page twice.
        if excess()?.is_some() { excess() } else { Ok(None) }
    }

    pub(super) fn activity(&self, input_inode: u64) -> io::Result<Activity> {
        self.list.activity(&self.members, input_inode)
    }

    /// Collects the processes that have ended, and gives how the first did if it is among them.
    pub(super) fn reap(&mut self) -> Option<Ending> {
        let mut first_ending = None;
        for _ in 0..MOST_REAPED {
            let reaped = self.cpu.reap();
            let Reaped::Child { pid, ending, peak_mib, .. } = reaped else {
                self.has_children = matches!(reaped, Reaped::NoneYet);
                break;
            };
            self.peak_mib = self.peak_mib.max(peak_mib);
            // It may have been another's child when it was listed, but it has now been waited for.
            self.members.iter_mut().filter(|member| member.pid == pid).for_each(|member| member.parent = 0);
            if self.first.take_if(|first| *first == pid).is_some() {
                first_ending = Some(ending);
            }
        }
        first_ending
    }

    pub(super) fn is_gone(&mut self) -> bool {
        let ProcessList::Ps { group } = &mut self.list else { return !self.has_children };
        // Once a group is empty its number may be given to another.
        group.take_if(|group| self.first.is_none() && !os::group_exists(*group));
        group.is_none()
    }

    pub(super) fn signal(&self, signal: Signal) {
        // Listed first, since without adoption a dead parent's children are lost from sight.
        let members = self.list.members().unwrap_or_default();
        self.first.into_iter().for_each(|group| os::signal_group(group, signal));
        members.iter().for_each(|member| os::signal(member.pid, signal));
    }

    pub(super) fn kill(&mut self) {
        let began = Instant::now();
        let mut pause = Duration::from_micros(200);
        while !self.is_killed && !self.is_gone() && began.elapsed() < KILL_TIMEOUT {
            self.signal(Signal::SIGKILL);
            thread::sleep(pause);
            pause = (2 * pause).min(LONGEST_KILL_PAUSE);
            self.reap();
        }
        self.is_killed = true;
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}
