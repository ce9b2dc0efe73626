//! The system calls that the standard library lacks, and all of the referee's `unsafe`. These serve on any Unix.

#[cfg(target_os = "linux")]
mod linux;

use std::{
    collections::BTreeMap,
    convert::Infallible,
    ffi::{CString, OsString},
    fs,
    io::{self, IoSlice, IoSliceMut, Read, Write},
    os::{
        fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd},
        unix::{
            ffi::OsStrExt,
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::Path,
    process::{Command, ExitStatus},
    ptr,
    time::Duration,
};

#[cfg(not(target_os = "linux"))]
pub(super) use elsewhere::*;
#[cfg(target_os = "linux")]
pub(super) use linux::*;
use nix::{
    errno::Errno,
    fcntl::{FcntlArg, FdFlag, fcntl},
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::{
        resource::{RLIM_INFINITY, Resource, getrlimit, setrlimit},
        signal::{self, SigSet, Signal},
        socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg},
    },
    time::ClockId,
    unistd::{self, ForkResult, Pid},
};

use super::wire::Ending;

pub(super) const NOBODY: u32 = 65534;
const LAST_SIGNAL: i32 = 64;

/// Waits until one of `sources` has data or has ended, and says which; a signal ends the wait early.
pub(crate) fn readable<const N: usize>(
    sources: [Option<BorrowedFd>; N],
    wait: Duration,
) -> io::Result<[bool; N]> {
    let mut watched = Vec::from_iter(sources.iter().flatten().map(|&fd| PollFd::new(fd, PollFlags::POLLIN)));
    match poll(
        &mut watched,
        PollTimeout::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(PollTimeout::MAX),
    ) {
        Ok(_) => {}
        Err(Errno::EINTR) => return Ok([false; N]),
        // It says this when they outnumber the limit on descriptors.
        Err(Errno::EINVAL) => return Err(Errno::EMFILE.into()),
        Err(error) => return Err(error.into()),
    }
    let mut stirred = watched.iter().map(|source| source.any() != Some(false));
    Ok(sources.map(|source| source.is_some() && stirred.next() == Some(true)))
}

pub(crate) fn thread_cpu() -> Duration {
    ClockId::CLOCK_THREAD_CPUTIME_ID.now().map(Duration::from).unwrap_or_default()
}

/// By the real user, which [`act_as_nobody`] leaves as it is.
pub(super) fn is_root() -> bool {
    unistd::getuid().is_root()
}

/// Takes on the rights of `nobody` over files. The real user stays root, so `nobody` can neither signal nor trace
/// this process.
pub(super) fn act_as_nobody() -> io::Result<()> {
    drop_groups()?;
    unistd::setegid(NOBODY.into())?;
    Ok(unistd::seteuid(NOBODY.into())?)
}

/// For good.
pub(super) fn become_nobody() -> io::Result<()> {
    unistd::seteuid(0.into())?;
    drop_groups()?;
    unistd::setgid(NOBODY.into())?;
    Ok(unistd::setuid(NOBODY.into())?)
}

fn drop_groups() -> nix::Result<()> {
    // SAFETY: an empty list is not read.
    Errno::result(unsafe { libc::setgroups(0, ptr::null()) }).map(drop)
}

pub(super) fn start_as_nobody(command: &mut Command) {
    let prepare = || {
        take_usual_priority();
        become_nobody()
    };
    // SAFETY: it makes only system calls, and so neither allocates nor locks.
    unsafe { command.pre_exec(prepare) };
}

/// Only root can undo `nice`.
pub(super) fn take_usual_priority() {
    // SAFETY: it takes only numbers.
    unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, 0) };
}

/// The soft and the hard limit, each `u64::MAX` if there is none.
#[allow(clippy::unnecessary_cast, reason = "these types are narrower on some systems")]
pub(super) fn limits(resource: Resource) -> (u64, u64) {
    let widen = |limit| if limit == RLIM_INFINITY { u64::MAX } else { limit as u64 };
    getrlimit(resource).map_or((u64::MAX, u64::MAX), |(soft, hard)| (widen(soft), widen(hard)))
}

/// As far as the hard limit allows.
pub(super) fn set_soft_limit(resource: Resource, wanted: u64) {
    let _ = getrlimit(resource).and_then(|(_, hard)| setrlimit(resource, hard.min(wanted as _), hard));
}

/// Had the caller ignored SIGCHLD, no child could be waited for.
pub(super) fn keep_children_waitable() {
    restore_signal(libc::SIGCHLD);
}

fn restore_signal(number: i32) {
    // SAFETY: it installs no handler, and fails for a number that is no signal's.
    unsafe { libc::signal(number, libc::SIG_DFL) };
}

/// The CPU of another process to the nanosecond, where the system tells.
pub(super) fn process_cpu(pid: i32) -> Option<Duration> {
    #[cfg(any(target_os = "linux", target_os = "freebsd"))]
    return nix::time::clock_getcpuclockid(Pid::from_raw(pid))
        .and_then(|clock| clock.now())
        .ok()
        .map(Into::into);
    #[cfg(not(any(target_os = "linux", target_os = "freebsd")))]
    return Some(pid).and(None);
}

pub(super) fn signal(pid: i32, signal: Signal) {
    // Zero and below would name whole groups.
    if pid > 0 {
        let _ = signal::kill(Pid::from_raw(pid), signal);
    }
}

pub(super) fn signal_group(group: i32, signal: Signal) {
    if group > 1 {
        let _ = signal::killpg(Pid::from_raw(group), signal);
    }
}

pub(super) fn group_exists(group: i32) -> bool {
    signal::killpg(Pid::from_raw(group), None).is_ok()
}

pub(super) fn exists(pid: i32) -> bool {
    signal::kill(Pid::from_raw(pid), None) != Err(Errno::ESRCH)
}

/// Closes what the referee or its caller left open, so that no program inherits it. Call it as a supervisor starts.
pub(super) fn close_inherited() {
    if !close_from(3) {
        let names = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
        let open: Vec<i32> = names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        for fd in open.into_iter().filter(|&fd| fd > 2) {
            // SAFETY: nothing that a supervisor uses or drops owns a descriptor above 2 yet.
            unsafe { libc::close(fd) };
        }
    }
}

pub(super) enum Reaped {
    Child { pid: i32, ending: Ending, cpu: Duration, peak_mib: u64 },
    NoneYet,
    NoChildren,
}

/// Collects a child that has ended, without waiting: this one, or with -1 any.
pub(super) fn reap(child: i32) -> Reaped {
    // SAFETY: `rusage` is plain numbers, for which zero is valid.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live values of the right types.
    let pid = unsafe { libc::wait4(child, &mut status, libc::WNOHANG, &mut usage) };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let status = ExitStatus::from_raw(status);
    let ending = status.signal().map_or(Ending::Status(status.code().unwrap_or(0)), Ending::Signal);
    // Apple counts this in bytes, and the others in KiB.
    let peak_mib = usage.ru_maxrss as u64 >> if cfg!(target_vendor = "apple") { 20 } else { 10 };
    match pid {
        0 => Reaped::NoneYet,
        ..0 => Reaped::NoChildren,
        pid => Reaped::Child { pid, ending, cpu: time(usage.ru_utime) + time(usage.ru_stime), peak_mib },
    }
}

/// A child that has ended or stopped, and is not yet collected. Its `pid` is 0 if there is none for now.
pub(super) struct Change {
    pub pid: i32,
    /// The status of a traced thread that has stopped.
    pub stop: Option<i32>,
}

#[cfg(target_os = "linux")]
const RECEIVE: MsgFlags = MsgFlags::MSG_CMSG_CLOEXEC;
#[cfg(not(target_os = "linux"))]
const RECEIVE: MsgFlags = MsgFlags::empty();

/// Sends the descriptors with the first of `bytes`, and gives how many bytes went.
pub(super) fn send_with(socket: BorrowedFd, bytes: &[u8], descriptors: &[BorrowedFd]) -> io::Result<usize> {
    let raw: Vec<RawFd> = descriptors.iter().map(AsRawFd::as_raw_fd).collect();
    let rights = [ControlMessage::ScmRights(&raw)];
    loop {
        match sendmsg::<()>(socket.as_raw_fd(), &[IoSlice::new(bytes)], &rights, MsgFlags::empty(), None) {
            Err(Errno::EINTR) => {}
            sent => return Ok(sent?),
        }
    }
}

/// Reads into `buffer`, and takes up to three descriptors, which close on exec.
pub(super) fn receive_with(socket: BorrowedFd, buffer: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = nix::cmsg_space!([RawFd; 3]);
    loop {
        let mut slices = [IoSliceMut::new(buffer)];
        let message = match recvmsg::<()>(socket.as_raw_fd(), &mut slices, Some(&mut space), RECEIVE) {
            Err(Errno::EINTR) => continue,
            message => message?,
        };
        let mut descriptors = Vec::new();
        for control in message.cmsgs().map_err(|_| io::Error::from(Errno::EMFILE))? {
            if let ControlMessageOwned::ScmRights(raw) = control {
                // SAFETY: the kernel has just made these descriptors, so nothing else owns them.
                descriptors.extend(raw.into_iter().map(|fd| unsafe { OwnedFd::from_raw_fd(fd) }));
            }
        }
        if RECEIVE.is_empty() {
            descriptors
                .iter()
                .try_for_each(|fd| fcntl(fd, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).map(drop))?;
        }
        return Ok((message.bytes, descriptors));
    }
}

/// A program's stdin, stdout and stderr.
pub(super) type Streams = [OwnedFd; 3];

/// The leader of a new process group, which waits to become a program. Dropping this ends it. The standard library
/// would hand a file that is no program to a shell, and leaves no moment in which to attach a meter.
pub(super) struct HeldProgram {
    pub pid: i32,
    gate: UnixStream,
}

impl HeldProgram {
    /// Only for a supervisor, which has one thread. The new process calls `last_step` just before its `exec`.
    pub(super) fn fork(
        file: &Path,
        argv: &[String],
        variables: &BTreeMap<OsString, OsString>,
        streams: Streams,
        last_step: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<HeldProgram> {
        let (gate, mut far_gate) = UnixStream::pair()?;
        // SAFETY: this is the only thread, so the child finds no lock held by another.
        if let ForkResult::Parent { child } = unsafe { unistd::fork() }? {
            unistd::setpgid(child, child)?;
            return Ok(HeldProgram { pid: child.as_raw(), gate });
        }
        drop(gate);
        die_with_parent();
        let Err(error) =
            far_gate.read_exact(&mut [0]).and_then(|()| execute(file, argv, variables, streams, last_step));
        let _ = far_gate.write_all(&error.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes());
        // SAFETY: it ends the child without running the supervisor's destructors.
        unsafe { libc::_exit(127) }
    }

    /// Lets the program start and gives its id, or the error of its `exec`.
    pub(super) fn release(mut self) -> io::Result<i32> {
        self.gate.write_all(&[1])?;
        // The gate closes with nothing in it once the program runs.
        let mut errno = [0; 4];
        match self.gate.read_exact(&mut errno) {
            Ok(()) => Err(io::Error::from_raw_os_error(i32::from_ne_bytes(errno))),
            Err(_) => Ok(self.pid),
        }
    }
}

fn execute(
    file: &Path,
    argv: &[String],
    variables: &BTreeMap<OsString, OsString>,
    [stdin, stdout, stderr]: Streams,
    last_step: impl FnOnce() -> io::Result<()>,
) -> io::Result<Infallible> {
    let argv: Vec<_> = argv.iter().map(|word| CString::new(word.as_str())).collect::<Result<_, _>>()?;
    let assignments =
        variables.iter().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
    let variables: Vec<_> = assignments.map(CString::new).collect::<Result<_, _>>()?;
    // Rust ignores SIGPIPE, `nohup` and shells ignore others, and the program would inherit that.
    (1..=LAST_SIGNAL).for_each(restore_signal);
    SigSet::empty().thread_set_mask()?;
    unistd::dup2_stdin(stdin)?;
    unistd::dup2_stdout(stdout)?;
    unistd::dup2_stderr(stderr)?;
    last_step()?;
    Ok(unistd::execve(&CString::new(file.as_os_str().as_bytes())?, &argv, &variables)?)
}

/// What stands in for `linux` on other systems.
#[cfg(not(target_os = "linux"))]
#[rustfmt::skip]
mod elsewhere {
    #![allow(unreachable_pub)]

    use std::{env, fs::File, io, path::{Path, PathBuf}};

    use nix::unistd::{AccessFlags, access};

    pub const READ_CALLS: [libc::c_long; 0] = [];

    fn unsupported() -> io::Result<()> { Err(io::ErrorKind::Unsupported.into()) }
    pub fn own_executable() -> io::Result<PathBuf> { env::current_exe() }
    pub fn may_execute(file: &Path) -> bool { access(file, AccessFlags::X_OK).is_ok() }
    pub fn adopt_orphans() -> io::Result<()> { unsupported() }
    pub fn forbid_inspection() -> io::Result<()> { unsupported() }
    pub fn forbid_new_privileges() {}
    pub fn cap_tasks(_: u64) -> io::Result<()> { unsupported() }
    pub fn set_name(_: &str) {}
    pub fn die_with_parent() {}
    pub fn close_from(_: u32) -> bool { false }
    pub fn share_memory(_: i32, _: i32) -> bool { false }
    pub fn is_on_noexec_mount(_: &Path) -> bool { false }
    pub fn may_mount() -> bool { false }
    pub fn take_own_mounts() -> io::Result<()> { unsupported() }
    pub fn mount_empty(_: &Path) -> io::Result<()> { unsupported() }
    pub fn mount_at(_: &File, _: &Path) -> io::Result<()> { unsupported() }
    pub fn open_task_clock() -> Option<File> { None }
    pub fn trace(_: i32) -> io::Result<()> { unsupported() }
    pub fn next_change() -> Option<super::Change> { None }
    pub fn resume(_: i32, _: i32) {}
    pub fn forbid_untraced_children() -> io::Result<()> { unsupported() }
}
