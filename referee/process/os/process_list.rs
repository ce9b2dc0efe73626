//! Lists all that this process has started, in the best way that the system has.

use std::io;

use super::{member::Member, procfs, ps};
use crate::process::status::Activity;

#[derive(Clone, Copy)]
pub(crate) enum ProcessList {
    Proc,
    /// The members of a process group, and their descendants.
    Ps {
        group: Option<i32>,
    },
}

impl ProcessList {
    /// The list by `/proc`, where there is one.
    pub(crate) fn by_proc() -> Option<ProcessList> {
        (cfg!(target_os = "linux") && procfs::is_mounted()).then_some(ProcessList::Proc)
    }

    /// Parents come before their children, so that CPU which passes from one to the other never counts twice.
    pub(crate) fn members(self) -> io::Result<Vec<Member>> {
        match self {
            ProcessList::Proc => procfs::members(),
            ProcessList::Ps { group } => Ok(ps::rows(group)?.iter().map(ps::Row::member).collect()),
        }
    }

    /// The members' memory in bytes, if it is above `limit`. The first `exempt` bytes of shared memory are free.
    pub(crate) fn memory_above(self, members: &[Member], limit: u64, exempt: u64) -> io::Result<Option<u64>> {
        let bytes = match self {
            ProcessList::Proc => procfs::memory(members, limit, exempt),
            ProcessList::Ps { group } => ps::rows(group)?.iter().map(|row| row.resident).sum(),
        };
        Ok(Some(bytes).filter(|&bytes| bytes > limit))
    }

    /// What the members are doing, given the inode of the pipe that is their input.
    pub(crate) fn activity(self, members: &[Member], input: u64) -> io::Result<Activity> {
        let most = match self {
            ProcessList::Proc => members.iter().map(|member| procfs::activity(member.pid, input)).max(),
            ProcessList::Ps { group } => ps::rows(group)?.iter().map(|row| row.activity).max(),
        };
        Ok(most.unwrap_or_default())
    }
}
