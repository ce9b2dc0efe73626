//! A cgroup v2 for one program, whose `cpu.stat` counts every process that was ever in it. It needs no controller.

use std::{
    fs::{self, File},
    io,
    os::{fd::OwnedFd, unix::fs::FileExt},
    path::{Path, PathBuf},
    sync::LazyLock,
    thread,
    time::Duration,
};

use super::os;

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

/// The referee's side. Dropping it kills what is left in the cgroup, and removes it.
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

/// The supervisor's side.
pub(super) struct CgroupClock {
    statistics: File,
}

impl CgroupClock {
    /// Moves a process into the cgroup whose [`Cgroup::files`] these are, if the kernel allows that.
    pub(super) fn attach([members, statistics]: [OwnedFd; 2], pid: i32) -> Option<CgroupClock> {
        File::from(members).write_all_at(pid.to_string().as_bytes(), 0).ok()?;
        Some(CgroupClock { statistics: statistics.into() })
    }

    pub(super) fn read(&self) -> io::Result<Duration> {
        let mut start = [0; 64];
        let length = self.statistics.read_at(&mut start, 0)?;
        let text = String::from_utf8_lossy(&start[..length]);
        let micros = text.strip_prefix("usage_usec ").and_then(|rest| rest.lines().next()?.parse().ok());
        micros
            .map(Duration::from_micros)
            .ok_or_else(|| io::Error::other("a cgroup's cpu.stat has no usage_usec"))
    }

    /// Without the sandbox, a process can move itself to any other cgroup of its user's.
    pub(super) fn has_lost(pid: i32) -> bool {
        fs::read_to_string(format!("/proc/{pid}/cgroup"))
            .is_ok_and(|memberships| !memberships.contains(PREFIX))
    }
}
