//! The calls that only Linux has.

use std::{
    ffi::CString,
    fs::File,
    io, mem,
    os::fd::{AsRawFd, FromRawFd},
    path::{Path, PathBuf},
    sync::LazyLock,
    thread,
};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
use nix::{
    errno::Errno,
    mount::{MsFlags, mount},
    sched::{CloneFlags, unshare},
    sys::{
        prctl,
        resource::{Resource, getrlimit, setrlimit},
        signal::Signal,
        stat::{Mode, umask},
        statvfs::{FsFlags, statvfs},
        utsname::uname,
    },
    unistd::{AccessFlags, eaccess},
};

use super::Change;

/// The numbers of the system calls that read from a descriptor.
pub(crate) const READ_CALLS: [libc::c_long; 2] = [libc::SYS_read, libc::SYS_readv];

/// This very program, even after a rebuild has replaced its file.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// As the user whose rights this process has taken on.
pub(crate) fn may_execute(file: &Path) -> bool {
    eaccess(file, AccessFlags::X_OK).is_ok()
}

pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(prctl::set_child_subreaper(true)?)
}

/// Keeps other processes of this user out of this one's memory and descriptors.
pub(crate) fn forbid_inspection() -> io::Result<()> {
    Ok(prctl::set_dumpable(false)?)
}

/// Takes their power from set-user-id programs such as `su`.
pub(crate) fn forbid_new_privileges() {
    let _ = prctl::set_no_new_privs();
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

/// Whether [`take_own_mounts`] works, as it does for root outside a container.
pub(crate) fn may_mount() -> bool {
    static MAY: LazyLock<bool> = LazyLock::new(|| {
        thread::Builder::new().spawn(take_own_mounts).is_ok_and(|trial| matches!(trial.join(), Ok(Ok(()))))
    });
    *MAY
}

/// From now on, this thread's mounts and its umask hold only for itself and the processes that it starts.
pub(crate) fn take_own_mounts() -> io::Result<()> {
    unshare(CloneFlags::CLONE_NEWNS)?;
    umask(Mode::S_IWGRP | Mode::S_IWOTH);
    Ok(mount(None::<&str>, "/", None::<&str>, MsFlags::MS_REC | MsFlags::MS_SLAVE, None::<&str>)?)
}

pub(crate) fn mount_empty(folder: &Path) -> io::Result<()> {
    Ok(mount(Some("tmpfs"), folder, Some("tmpfs"), MsFlags::empty(), Some("mode=755"))?)
}

/// Makes an open file or folder appear at `path`.
pub(crate) fn mount_at(original: &File, path: &Path) -> io::Result<()> {
    let source = format!("/proc/self/fd/{}", original.as_raw_fd());
    Ok(mount(Some(&*source), path, None::<&str>, MsFlags::MS_BIND | MsFlags::MS_REC, None::<&str>)?)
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

/// A counter of perf_event_open(2) for the programs that this process starts from now on. None where the kernel
/// forbids it, as with `perf_event_paranoid` above 2.
pub(crate) fn open_task_clock() -> Option<File> {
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
    (fd >= 0).then(|| unsafe { File::from_raw_fd(fd as i32) })
}

/// Follows a child and all that it starts, and never stops them at a system call. Yama's `ptrace_scope` above 1
/// forbids it. The child must have been made after [`forbid_untraced_children`].
pub(crate) fn trace(pid: i32) -> io::Result<()> {
    let options = libc::PTRACE_O_TRACEFORK | libc::PTRACE_O_TRACEVFORK | libc::PTRACE_O_TRACECLONE;
    Ok(request(libc::PTRACE_SEIZE as _, pid, options)?)
}

/// None once no child is left.
pub(crate) fn next_change() -> Option<Change> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: `siginfo_t` is plain numbers, for which zero is valid, and `waitid` fills in a child's.
    unsafe {
        let mut found: libc::siginfo_t = mem::zeroed();
        Errno::result(libc::waitid(libc::P_ALL, 0, &mut found, options)).ok()?;
        Some(Change {
            pid: found.si_pid(),
            stop: (found.si_code == libc::CLD_TRAPPED).then(|| found.si_status()),
        })
    }
}

/// Lets a stopped thread do what it would have done untraced.
pub(crate) fn resume(pid: i32, status: i32) {
    const EVENT_STOP: i32 = 128;
    // It fails only for a thread that has been killed meanwhile.
    let _ = match (status >> 8, status & 0xff) {
        (0, signal) => request(libc::PTRACE_CONT as _, pid, signal),
        (EVENT_STOP, signal) if signal != libc::SIGTRAP => request(libc::PTRACE_LISTEN as _, pid, 0),
        _ => request(libc::PTRACE_CONT as _, pid, 0),
    };
}

/// Unlike nix's calls, it takes real-time signals too.
fn request(request: libc::c_long, pid: i32, data: i32) -> nix::Result<()> {
    // SAFETY: none of the requests made here takes a pointer.
    Errno::result(unsafe { libc::syscall(libc::SYS_ptrace, request, pid, 0usize, data as usize) }).map(drop)
}

/// Refuses `CLONE_UNTRACED` to this process and its descendants. The flags of `clone3` lie in memory, where a
/// filter cannot read them, so that call is said not to exist, and libraries fall back on `clone`.
pub(crate) fn forbid_untraced_children() -> io::Result<()> {
    // Offsets in `seccomp_data`, and the numbers that hold on x86 and ARM, whose 32-bit programs run too.
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const FLAGS: u32 = 16;
    const IS_64_BIT: u32 = 1 << 31;
    const X32_CALL: u32 = 1 << 30;
    const CLONE3: u32 = 435;
    const CLONE_32_BIT: u32 = 120;
    if !cfg!(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_endian = "little")) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    // A jump skips so many steps if its test holds, and so many if not.
    let step = |code: u32, k: u32, [jt, jf]: [u8; 2]| libc::sock_filter { code: code as u16, jt, jf, k };
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, [0, 0]);
    let answer = |action| step(BPF_RET, action, [0, 0]);
    let mut steps = [
        load(ARCHITECTURE),
        step(BPF_JMP | BPF_JSET, IS_64_BIT, [2, 0]),
        load(NUMBER),
        step(BPF_JMP | BPF_JEQ, CLONE_32_BIT, [5, 3]),
        load(NUMBER),
        step(BPF_ALU | BPF_AND, !X32_CALL, [0, 0]),
        step(BPF_JMP | BPF_JEQ, libc::SYS_clone as u32, [2, 0]),
        step(BPF_JMP | BPF_JEQ, CLONE3, [0, 4]),
        answer(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        load(FLAGS),
        step(BPF_JMP | BPF_JSET, libc::CLONE_UNTRACED as u32, [0, 1]),
        answer(libc::SECCOMP_RET_ERRNO | libc::EPERM as u32),
        answer(libc::SECCOMP_RET_ALLOW),
    ];
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    prctl::set_no_new_privs()?;
    // Without this flag, kernels before 5.16 slow a filtered process down against speculative stores.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the filter and its steps outlive the call, which copies them.
    Errno::result(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &filter)
    })?;
    Ok(())
}
