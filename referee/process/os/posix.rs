//! The calls that every Unix has.

use std::{
    fs, io,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd},
        unix::process::ExitStatusExt,
    },
    path::Path,
    process::ExitStatus,
    time::Duration,
};

use nix::{
    errno::Errno,
    fcntl::{FcntlArg, OFlag, fcntl},
    sys::{
        select::{FdSet, pselect},
        signal::{self, SaFlags, SigAction, SigHandler, SigSet, Signal},
        stat::fstat,
        statvfs::statvfs,
        time::TimeSpec,
        wait::{WaitPidFlag, WaitStatus, waitpid},
    },
    time::ClockId,
    unistd::{self, AccessFlags, Pid},
};

use crate::process::status::Ending;

/// Waits until one of `sources` has data or has ended, and says which; a signal ends the wait early.
pub(crate) fn readable<const N: usize>(
    sources: [Option<BorrowedFd>; N],
    wait: Duration,
) -> io::Result<[bool; N]> {
    let watch = |fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
    let mut watched = sources.map(|source| watch(source.map_or(-1, |fd| fd.as_raw_fd())));
    let millis = wait.as_micros().div_ceil(1000).min(i32::MAX as u128) as i32;
    // SAFETY: the array holds `N` entries, and `poll` skips those of -1.
    if unsafe { libc::poll(watched.as_mut_ptr(), N as libc::nfds_t, millis) } < 0 {
        let error = io::Error::last_os_error();
        return if error.kind() == io::ErrorKind::Interrupted { Ok([false; N]) } else { Err(error) };
    }
    Ok(watched.map(|source| source.revents != 0))
}

pub(crate) fn set_nonblocking(pipe: impl AsFd) -> io::Result<()> {
    Ok(fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).map(drop)?)
}

pub(crate) fn inode(fd: impl AsFd) -> Option<u64> {
    fstat(fd).ok().map(|stat| stat.st_ino)
}

/// Whether an error comes of this process's own limits on descriptors or memory, and not of the machine's.
pub(crate) fn is_own_limit(error: &io::Error) -> bool {
    error.raw_os_error().map_or(error.kind() == io::ErrorKind::OutOfMemory, |code| code == libc::EMFILE)
}

pub(crate) fn may_execute(file: &Path) -> bool {
    unistd::access(file, AccessFlags::X_OK).is_ok()
}

/// Whether the disk that holds `folder` has no room for `bytes` more, or for another file.
#[allow(clippy::unnecessary_cast, reason = "these types are narrower on some systems")]
pub(crate) fn lacks_room(folder: &Path, bytes: u64) -> bool {
    statvfs(folder).is_ok_and(|disk| {
        let free = (disk.blocks_available() as u64).saturating_mul(disk.fragment_size() as u64);
        // A file system without a limit gives zero as its total.
        (disk.blocks() > 0 && free < bytes) || (disk.files() > 0 && disk.files_available() == 0)
    })
}

pub(crate) fn is_root() -> bool {
    unistd::geteuid().is_root()
}

pub(crate) fn thread_cpu() -> Duration {
    ClockId::CLOCK_THREAD_CPUTIME_ID.now().map(Duration::from).unwrap_or_default()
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

pub(crate) fn signal(pid: i32, signal: Signal) {
    // Zero and below would name whole groups.
    if pid > 0 {
        let _ = signal::kill(Pid::from_raw(pid), signal);
    }
}

pub(crate) fn signal_group(group: i32, signal: Signal) {
    if group > 1 {
        let _ = signal::killpg(Pid::from_raw(group), signal);
    }
}

pub(crate) fn group_exists(group: i32) -> bool {
    signal::killpg(Pid::from_raw(group), None).is_ok()
}

/// Waits until a child has ended, resuming it whenever it is stopped.
pub(crate) fn wait_for(child: i32) -> Option<Ending> {
    loop {
        match waitpid(Pid::from_raw(child), Some(WaitPidFlag::WUNTRACED)) {
            Ok(WaitStatus::Exited(_, status)) => return Some(Ending::Status(status)),
            Ok(WaitStatus::Signaled(_, signal, _)) => return Some(Ending::Signal(signal as i32)),
            Ok(_) | Err(Errno::EINTR) => signal(child, Signal::SIGCONT),
            Err(_) => return None,
        }
    }
}

/// Blocks every signal. SIGCHLD alone is let in, and only to end [`readable_or_child_ended`].
pub(crate) fn hear_only_children() -> io::Result<()> {
    extern "C" fn wake(_: i32) {}
    SigSet::all().thread_set_mask()?;
    let action = SigAction::new(SigHandler::Handler(wake), SaFlags::empty(), SigSet::empty());
    // SAFETY: the handler does nothing.
    Ok(unsafe { signal::sigaction(Signal::SIGCHLD, &action) }.map(drop)?)
}

/// As [`readable`], but the end of a child ends the wait too, even one that came before it. It takes only a
/// supervisor's few descriptors, whose numbers are low.
pub(crate) fn readable_or_child_ended<const N: usize>(
    sources: [Option<BorrowedFd>; N],
    wait: Duration,
) -> io::Result<[bool; N]> {
    let (mut ready, mut blocked) = (FdSet::new(), SigSet::all());
    sources.into_iter().flatten().for_each(|fd| ready.insert(fd));
    blocked.remove(Signal::SIGCHLD);
    match pselect(None, &mut ready, None, None, &TimeSpec::from_duration(wait), &blocked) {
        Ok(_) => Ok(sources.map(|source| source.is_some_and(|fd| ready.contains(fd)))),
        Err(Errno::EINTR) => Ok([false; N]),
        Err(error) => Err(error.into()),
    }
}

/// Closes what the referee or its caller left open, so that no program inherits it. Call it as a supervisor starts.
pub(crate) fn close_inherited() {
    if !super::close_from(3) {
        let names = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
        let open: Vec<i32> = names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        for fd in open.into_iter().filter(|&fd| fd > 2) {
            // SAFETY: nothing that a supervisor uses or drops owns a descriptor above 2 yet.
            unsafe { libc::close(fd) };
        }
    }
}

pub(crate) enum Reaped {
    Child { pid: i32, ending: Ending, cpu: Duration, peak_mib: u64 },
    NoneYet,
    NoChildren,
}

/// Collects a child that has ended, without waiting: this one, or with -1 any.
pub(crate) fn reap(child: i32) -> Reaped {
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

pub(crate) fn exists(pid: i32) -> bool {
    signal::kill(Pid::from_raw(pid), None) != Err(Errno::ESRCH)
}
