//! What stands in for `linux` on other systems.

use std::{
    env, io,
    path::{Path, PathBuf},
    time::Duration,
};

pub(crate) const READ_CALLS: [libc::c_long; 0] = [];

pub(crate) enum TaskClock {}

impl TaskClock {
    pub(crate) fn open() -> Option<TaskClock> {
        None
    }

    pub(crate) fn has_lost(_: i32) -> bool {
        false
    }

    pub(crate) fn correct(&self, _: Duration) -> io::Result<Duration> {
        match *self {}
    }
}

pub(crate) enum Tracer {}

impl Tracer {
    pub(crate) fn attach(_: i32) -> Option<Tracer> {
        None
    }

    pub(crate) fn read(&self) -> Duration {
        match *self {}
    }

    pub(crate) fn next_ended(&mut self) -> i32 {
        match *self {}
    }
}

pub(crate) fn forbid_untraced_children() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

pub(crate) fn adopt_orphans() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn forbid_inspection() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn cap_tasks(_: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn set_name(_: &str) {}

pub(crate) fn die_with_parent() {}

pub(crate) fn close_from(_: u32) -> bool {
    false
}

pub(crate) fn share_memory(_: i32, _: i32) -> bool {
    false
}

pub(crate) fn is_on_noexec_mount(_: &Path) -> bool {
    false
}
