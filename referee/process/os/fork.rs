//! A supervisor that is a fork of the referee, which spares loading and linking the program again.

use std::{
    fs::File,
    io,
    ops::Range,
    os::fd::{AsFd, BorrowedFd},
    panic, ptr, slice,
};

use nix::unistd::{self, ForkResult, Pid};

use super::procfs;

/// Past this size the copy costs more than a fresh start, and would keep the referee's old pages alive.
const MOST_RESIDENT_BYTES: u64 = 16 << 20;

/// Runs `work` in a copy of this process that leads a process group, reads `stdin`, has no other descriptor and
/// shows `title` as its command line. It gives the copy's id, or none where a fork is unsafe or too dear.
pub(crate) fn fork_as(title: &str, stdin: BorrowedFd, work: fn()) -> io::Result<Option<i32>> {
    let Some(own) =
        procfs::own_outline().filter(|own| own.threads == 1 && own.resident <= MOST_RESIDENT_BYTES)
    else {
        return Ok(None);
    };
    // SAFETY: this is the only thread, so the copy finds no lock held by another.
    if let ForkResult::Parent { child } = unsafe { unistd::fork() }? {
        return Ok(Some(child.as_raw()));
    }
    retitle(own.command_line, title);
    if detach(stdin).is_ok() {
        // Unwinding any further would run the referee's destructors, and end the other seat.
        let _ = panic::catch_unwind(work);
    }
    // SAFETY: it ends the copy without flushing what the referee has buffered.
    unsafe { libc::_exit(0) }
}

/// Overwrites the arguments where `ps` and `pkill -f` read them.
fn retitle(command_line: Range<usize>, title: &str) {
    let start = ptr::with_exposed_provenance_mut::<u8>(command_line.start);
    // SAFETY: the kernel put the arguments there, on the stack, and nothing holds a reference to them.
    let bytes = unsafe { slice::from_raw_parts_mut(start, command_line.len()) };
    // A last byte that is not zero would make the kernel read on into the environment.
    let length = title.len().min(bytes.len() - 1);
    bytes.fill(0);
    bytes[..length].copy_from_slice(&title.as_bytes()[..length]);
}

fn detach(stdin: BorrowedFd) -> io::Result<()> {
    unistd::setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    let nothing = File::options().write(true).open("/dev/null")?;
    unistd::dup2_stdin(stdin)?;
    unistd::dup2_stdout(nothing.as_fd())?;
    unistd::dup2_stderr(nothing)?;
    super::close_inherited();
    Ok(())
}
