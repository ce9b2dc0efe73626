//! The calls that only Linux has.

use std::{
    ffi::CString,
    io,
    path::{Path, PathBuf},
};

use nix::sys::{
    prctl,
    resource::{Resource, getrlimit, setrlimit},
    signal::Signal,
    statvfs::{FsFlags, statvfs},
    utsname::uname,
};

/// The numbers of the system calls that read from a descriptor.
pub(crate) const READ_CALLS: [libc::c_long; 2] = [libc::SYS_read, libc::SYS_readv];

/// This very program, even after a rebuild has replaced its file.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(prctl::set_child_subreaper(true)?)
}

/// Keeps other processes of this user out of this one's memory and descriptors.
pub(crate) fn forbid_inspection() -> io::Result<()> {
    Ok(prctl::set_dumpable(false)?)
}

/// Makes `fork` fail past `most` tasks in this user namespace. Before Linux 5.14 the limit would count all of the
/// user's processes, so there it is left to the meter.
pub(crate) fn cap_tasks(most: u64) -> io::Result<()> {
    let system = uname()?;
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).take(2).filter_map(|part| part.parse().ok()).collect();
    if version[..] >= [5, 14][..] {
        let most = getrlimit(Resource::RLIMIT_NPROC)?.1.min(most as _);
        setrlimit(Resource::RLIMIT_NPROC, most, most)?;
    }
    Ok(())
}

/// The name by which `ps` and `killall` know this process.
pub(crate) fn set_name(name: &str) {
    let _ = CString::new(name).map(|name| prctl::set_name(&name));
}

pub(crate) fn die_with_parent() {
    let _ = prctl::set_pdeathsig(Signal::SIGKILL);
}

/// Closes every descriptor from `first` up, if the kernel can do that in one call.
pub(crate) fn close_from(first: u32) -> bool {
    // SAFETY: called only as the supervisor starts, when nothing that it uses or drops owns such a descriptor.
    unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) == 0 }
}

/// Whether two processes have one address space, as between `vfork` and `exec`.
pub(crate) fn share_memory(one: i32, other: i32) -> bool {
    const ADDRESS_SPACE: i32 = 1;
    // SAFETY: `kcmp` takes only numbers.
    unsafe { libc::syscall(libc::SYS_kcmp, one, other, ADDRESS_SPACE, 0usize, 0usize) == 0 }
}

pub(crate) fn is_on_noexec_mount(path: &Path) -> bool {
    statvfs(path).is_ok_and(|system| system.flags().contains(FsFlags::ST_NOEXEC))
}
