//! Counts CPU by tracing, which needs no privilege. The kernel shows each traced process to its tracer when it
//! ends, even one that its parent does not wait for or that has run a file which it cannot read. See ptrace(2).

use std::{collections::HashSet, io, mem, time::Duration};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
use nix::{errno::Errno, sys::prctl};

use super::posix;

/// Follows one process and all that it starts. It never stops them at a system call.
pub(crate) struct Tracer {
    /// Threads too, which have no clock of their own to add.
    living: HashSet<i32>,
    ended_cpu: Duration,
}

impl Tracer {
    /// None where tracing is forbidden, as by Yama's `ptrace_scope` above 1. The process must be a child of this
    /// one, made after [`forbid_untraced_children`].
    pub(crate) fn attach(pid: i32) -> Option<Tracer> {
        let options = libc::PTRACE_O_TRACEFORK | libc::PTRACE_O_TRACEVFORK | libc::PTRACE_O_TRACECLONE;
        request(libc::PTRACE_SEIZE as _, pid, options).ok()?;
        Some(Tracer { living: HashSet::from([pid]), ended_cpu: Duration::ZERO })
    }

    pub(crate) fn read(&self) -> Duration {
        self.ended_cpu + self.living.iter().filter_map(|&pid| posix::process_cpu(pid)).sum::<Duration>()
    }

    /// Resumes what has stopped, and gives the next process or thread that has ended, as `waitpid` would, but
    /// leaves it to be collected. Its clock is read while it still has one.
    pub(crate) fn next_ended(&mut self) -> i32 {
        // A storm of signals must not keep the supervisor from its other work.
        const MOST_STOPS: usize = 256;
        for _ in 0..MOST_STOPS {
            // SAFETY: `siginfo_t` is plain numbers, for which zero is valid, and `waitid` fills in a child's.
            let (pid, code, status) = unsafe {
                let mut change: libc::siginfo_t = mem::zeroed();
                if libc::waitid(libc::P_ALL, 0, &mut change, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT)
                    != 0
                {
                    return -1;
                }
                (change.si_pid(), change.si_code, change.si_status())
            };
            if code == libc::CLD_TRAPPED {
                self.resume(pid, status);
                continue;
            }
            // An orphan is shown a second time, when this process has adopted it.
            if self.living.remove(&pid) {
                self.ended_cpu += posix::process_cpu(pid).unwrap_or_default();
            }
            return pid;
        }
        0
    }

    /// Lets a stopped thread do what it would have done untraced. Each new one stops once before it runs.
    fn resume(&mut self, pid: i32, status: i32) {
        const EVENT_STOP: i32 = 128;
        self.living.insert(pid);
        // It fails only for a thread that has been killed meanwhile.
        let _ = match (status >> 8, status & 0xff) {
            (0, signal) => request(libc::PTRACE_CONT as _, pid, signal),
            (EVENT_STOP, signal) if signal != libc::SIGTRAP => request(libc::PTRACE_LISTEN as _, pid, 0),
            _ => request(libc::PTRACE_CONT as _, pid, 0),
        };
    }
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
