//! Every system call of the seats that the standard library lacks. `posix` and `ps` serve on any Unix;
//! `linux`, `clock`, `fork` and `procfs` do better on Linux.

#[cfg(target_os = "linux")]
mod clock;
mod fork;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
#[path = "elsewhere.rs"]
mod linux;
mod posix;
mod procfs;
mod ps;
mod socket;
mod spawn;

use std::{io, time::Duration};

pub(crate) use fork::fork_as;
pub(crate) use linux::{TaskClock, adopt_orphans, cap_tasks, forbid_inspection, own_executable, set_name};
pub(crate) use posix::*;
pub(crate) use socket::{receive_with, send_with};
pub(crate) use spawn::{Streams, spawn};

use super::wire::Activity;

/// One process of a program.
pub(crate) struct Member {
    pub pid: i32,
    /// Its own CPU, and that of the children which it has waited for.
    pub cpu: Duration,
    pub threads: u64,
    /// Whether its parent ignores SIGCHLD, so that its CPU will be credited to nobody.
    pub unwaited: bool,
}

/// A way of finding all that this process has started.
#[derive(Clone, Copy)]
pub(crate) enum Census {
    Proc,
    /// The members of a process group, and their descendants.
    Ps {
        group: Option<i32>,
    },
}

impl Census {
    /// The census by `/proc`, where there is one.
    pub(crate) fn by_proc() -> Option<Census> {
        (cfg!(target_os = "linux") && procfs::is_mounted()).then_some(Census::Proc)
    }

    /// Parents come before their children, so that CPU which passes from one to the other never counts twice.
    pub(crate) fn members(self) -> io::Result<Vec<Member>> {
        match self {
            Census::Proc => procfs::members(),
            Census::Ps { group } => Ok(ps::rows(group)?.iter().map(ps::Row::member).collect()),
        }
    }

    /// The members' memory in bytes, if it is above `limit`. The first `exempt` bytes of shared memory are free.
    pub(crate) fn memory_above(self, members: &[Member], limit: u64, exempt: u64) -> io::Result<Option<u64>> {
        let bytes = match self {
            Census::Proc => procfs::memory(members, limit, exempt),
            Census::Ps { group } => ps::rows(group)?.iter().map(|row| row.resident).sum(),
        };
        Ok(Some(bytes).filter(|&bytes| bytes > limit))
    }

    /// What the members are doing, given the inode of the pipe that is their input.
    pub(crate) fn activity(self, members: &[Member], input: u64) -> io::Result<Activity> {
        let most = match self {
            Census::Proc => members.iter().map(|member| procfs::activity(member.pid, input)).max(),
            Census::Ps { group } => ps::rows(group)?.iter().map(|row| row.activity).max(),
        };
        Ok(most.unwrap_or_default())
    }
}
