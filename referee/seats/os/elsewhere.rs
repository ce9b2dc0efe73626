//! What stands in for `linux` on other systems.

use std::{
    env, io,
    os::fd::{BorrowedFd, OwnedFd},
    path::PathBuf,
    time::Duration,
};

pub use super::spawn::fork as vfork;

pub const READ_CALLS: [libc::c_long; 0] = [];

pub enum TaskClock {}

impl TaskClock {
    pub fn open() -> Option<TaskClock> {
        None
    }

    pub fn descriptor(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn received(_: OwnedFd) -> Option<TaskClock> {
        None
    }

    pub fn correct(&self, _: Duration) -> io::Result<Duration> {
        match *self {}
    }

    pub fn read(&self) -> io::Result<Duration> {
        match *self {}
    }
}

pub fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn adopt_orphans() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn forbid_inspection() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn cap_tasks(_: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn set_name(_: &str) {}

pub fn die_with_parent() {}

pub fn close_from(_: u32) -> bool {
    false
}

pub fn share_memory(_: i32, _: i32) -> bool {
    false
}
