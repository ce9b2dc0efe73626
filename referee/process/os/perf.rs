//! The task clock of perf_event_open(2), which sees even the children that nobody waits for.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::fd::FromRawFd,
    time::Duration,
};

use super::procfs;

/// Counts the CPU of every program that this process starts from now on, with all their descendants.
pub(crate) struct TaskClock {
    counter: File,
    stolen_before: Duration,
}

/// The first published form of `struct perf_event_attr`, which every kernel takes. The crate that binds it
/// does not build for every processor.
#[repr(C)]
#[derive(Default)]
struct EventAttributes {
    kind: u32,
    size: u32,
    config: u64,
    sampling: [u64; 3],
    flags: u64,
    rest: [u64; 2],
}

impl TaskClock {
    /// None where the kernel forbids it, as with `perf_event_paranoid` above 2.
    pub(crate) fn open() -> Option<TaskClock> {
        const SOFTWARE: u32 = 1;
        const TASK_CLOCK: u64 = 1;
        const CLOSE_ON_EXEC: libc::c_ulong = 8;
        // Disabled here and enabled by a child's exec, it leaves the supervisor out. An ordinary user must
        // exclude the kernel, which a task clock that only counts does not heed.
        let [disabled, inherit, exclude_kernel, exclude_hypervisor, enable_on_exec] = [0, 1, 5, 6, 12]
            .map(|bit: u32| if cfg!(target_endian = "little") { 1u64 << bit } else { 1 << (63 - bit) });
        let attributes = EventAttributes {
            kind: SOFTWARE,
            size: size_of::<EventAttributes>() as u32,
            config: TASK_CLOCK,
            flags: disabled | inherit | exclude_kernel | exclude_hypervisor | enable_on_exec,
            ..EventAttributes::default()
        };
        // SAFETY: the attributes outlive the call and state their own size.
        let fd = unsafe { libc::syscall(libc::SYS_perf_event_open, &attributes, 0, -1, -1, CLOSE_ON_EXEC) };
        // SAFETY: the descriptor is new, so nothing else owns it.
        let counter = (fd >= 0).then(|| unsafe { File::from_raw_fd(fd as i32) })?;
        Some(TaskClock { counter, stolen_before: procfs::stolen_time() })
    }

    /// A process that runs a file which it cannot read loses the clock, and is closed to inspection from then on.
    pub(crate) fn has_lost(pid: i32) -> bool {
        fs::read_link(format!("/proc/{pid}/exe"))
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    }

    /// The CPU to charge, given what was `seen` in the processes themselves.
    pub(crate) fn correct(&self, seen: Duration) -> io::Result<Duration> {
        let mut count = [0; 8];
        (&self.counter).read_exact(&mut count)?;
        let clocked = Duration::from_nanos(u64::from_ne_bytes(count));
        if clocked <= seen {
            return Ok(seen);
        }
        Ok(less_stolen(clocked, seen, procfs::stolen_time().saturating_sub(self.stolen_before)))
    }
}

/// The clock runs on while a hypervisor or an interrupt has the core, which is no fault of the player's. All that
/// the machine lost so is forgiven, up to as much again as was seen.
fn less_stolen(clocked: Duration, seen: Duration, stolen: Duration) -> Duration {
    seen.max(clocked.saturating_sub(stolen.min(seen)))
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
