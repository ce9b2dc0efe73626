//! The calls that only Linux has.

use std::{
    ffi::CString,
    fs::File,
    io::{self, Read},
    os::fd::FromRawFd,
    path::PathBuf,
    time::Duration,
};

use nix::sys::{
    prctl,
    resource::{Resource, getrlimit, setrlimit},
    signal::Signal,
};

/// Counts the CPU of every program that this process starts from now on, with all their descendants.
pub struct TaskClock(File);

/// The first published form of `struct perf_event_attr`, which every kernel takes.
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
    pub fn open() -> Option<TaskClock> {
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
        (fd >= 0).then(|| TaskClock(unsafe { File::from_raw_fd(fd as i32) }))
    }

    pub fn read(&self) -> io::Result<Duration> {
        let mut count = [0; 8];
        (&self.0).read_exact(&mut count)?;
        Ok(Duration::from_nanos(u64::from_ne_bytes(count)))
    }
}

/// This very program, even after a rebuild has replaced its file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(prctl::set_child_subreaper(true)?)
}

/// Keeps other processes of this user out of this one's memory and descriptors.
pub fn forbid_inspection() -> io::Result<()> {
    Ok(prctl::set_dumpable(false)?)
}

/// Makes `fork` fail past `most` tasks in this user namespace. Before Linux 5.14 the limit would count all of the
/// user's processes, so there it is left to the meter.
pub fn cap_tasks(most: u64) -> io::Result<()> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).take(2).filter_map(|part| part.parse().ok()).collect();
    if version[..] >= [5, 14][..] {
        let most = getrlimit(Resource::RLIMIT_NPROC)?.1.min(most as _);
        setrlimit(Resource::RLIMIT_NPROC, most, most)?;
    }
    Ok(())
}

/// The name by which `ps` and `killall` know this process.
pub fn set_name(name: &str) {
    let _ = CString::new(name).map(|name| prctl::set_name(&name));
}

pub fn die_with_parent() {
    let _ = prctl::set_pdeathsig(Signal::SIGKILL);
}

/// Closes every descriptor from `first` up, if the kernel can do that in one call.
pub fn close_from(first: u32) -> bool {
    // SAFETY: called only as the supervisor starts, when nothing in it owns such a descriptor.
    unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) == 0 }
}

/// Whether two processes have one address space, as between `vfork` and `exec`.
pub fn share_memory(one: i32, other: i32) -> bool {
    const ADDRESS_SPACE: i32 = 1;
    // SAFETY: `kcmp` takes only numbers.
    unsafe { libc::syscall(libc::SYS_kcmp, one, other, ADDRESS_SPACE, 0usize, 0usize) == 0 }
}
