//! What stands in for `linux` on other systems.

use std::{env, io, path::PathBuf, time::Duration};

pub enum TaskClock {}

impl TaskClock {
    pub fn open() -> Option<TaskClock> {
        None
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
