//! Holds a program's processes to their limits.

use std::{io, thread, time::Duration};

use super::{tree::Tree, workspace::Installation};
use crate::process::{
    job::{Job, LEAST_FREE_BYTES, MOST_TASKS, SPARE_DISK_MIB, Workspace},
    os,
    settings::Meter,
    status::Breach,
};

const CHECK_EVERY: Duration = Duration::from_millis(50);
const CHECK_BY_PS_EVERY: Duration = Duration::from_millis(125);
const CHECK_AT_MOST_EVERY: Duration = Duration::from_millis(5);

pub(super) struct LimitCheck<'a> {
    pub job: &'a Job,
    pub installation: &'a Installation,
    pub disk_was_full: bool,
}

impl LimitCheck<'_> {
    /// Short enough that all the threads together cannot get far past the budget.
    pub(super) fn interval(&self, tree: &Tree) -> Duration {
        if tree.meter() == Meter::Posix {
            return CHECK_BY_PS_EVERY;
        }
        let left =
            self.job.limits.cpu.filter(|_| !tree.is_killed).map(|limit| limit.saturating_sub(tree.cpu.total));
        left.map_or(CHECK_EVERY, |left| {
            (left / tree.tasks().max(1) as u32).clamp(CHECK_AT_MOST_EVERY, CHECK_EVERY)
        })
    }

    pub(super) fn cpu(&self, tree: &mut Tree) -> io::Result<Option<Breach>> {
        let used = tree.cpu.read(&tree.members)?;
        Ok(self.job.limits.cpu.filter(|&limit| used > limit).map(|limit| Breach::Cpu { used, limit }))
    }

    /// Checks the tasks and the memory.
    pub(super) fn size(&self, tree: &Tree) -> io::Result<Option<Breach>> {
        let is_sandboxed = self.job.workspace == Workspace::Sandbox;
        // Without the sandbox, so many are a fault only once they leave none for other programs.
        let is_crowding = || thread::Builder::new().spawn(|| ()).map(thread::JoinHandle::join).is_err();
        if tree.tasks() > MOST_TASKS && (is_sandboxed || is_crowding()) {
            return Ok(Some(Breach::Tasks(tree.tasks())));
        }
        // The sandbox holds the program's own files in memory, and mapping them costs it nothing.
        let exempt = if is_sandboxed { self.installation.bytes } else { 0 };
        let limit = self.job.limits.memory_mib;
        let has_jvm = tree.members.iter().any(|member| member.is_jvm);
        let excess = tree.memory_above(limit << 20, exempt)?;
        Ok(excess.map(|bytes| Breach::Memory { mib: bytes.div_ceil(1 << 20), limit, has_jvm }))
    }

    /// A full disk is the program's fault if it has written more in its copy than the sandbox would let it.
    pub(super) fn disk(&mut self) -> Option<Breach> {
        self.installation.temporary_root.as_ref().filter(|root| os::lacks_room(root, LEAST_FREE_BYTES))?;
        self.disk_was_full = true;
        let mib = self.installation.growth() >> 20;
        (mib > SPARE_DISK_MIB).then_some(Breach::Disk { mib })
    }
}
