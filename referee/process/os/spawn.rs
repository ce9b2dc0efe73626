//! Starts a program from a supervisor. The standard library would hand a file that is no program to a shell, and
//! can prepare a child only after a full `fork`.

use std::{
    env,
    ffi::{CString, c_char},
    io::{self, Read},
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::ffi::OsStrExt,
    },
    path::Path,
    ptr,
};

use nix::{
    errno::Errno,
    sys::{
        resource::{Resource, setrlimit},
        signal::SigSet,
    },
};

/// A program's stdin, stdout and stderr.
pub(crate) type Streams = [OwnedFd; 3];

/// Starts `file` as the leader of a new process group, and gives its id. The caller must have one thread.
pub(crate) fn spawn(
    file: &Path,
    argv: &[String],
    changes: &[(String, Option<String>)],
    streams: Streams,
    posix_only: bool,
) -> io::Result<i32> {
    let path = CString::new(file.as_os_str().as_bytes())?;
    let argv: Vec<CString> = argv.iter().map(|word| CString::new(word.as_str())).collect::<Result<_, _>>()?;
    let variables = environment(changes)?;
    let argv = null_ended(argv.iter().map(|word| word.as_ptr()));
    let variables =
        null_ended(variables.split_inclusive(|&byte| byte == 0).map(|variable| variable.as_ptr().cast()));
    let (mut failure, report) = io::pipe()?;
    // A class of crashing players would fill the disk with core files.
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;

    let mut become_program = || {
        super::linux::die_with_parent();
        let _ = SigSet::empty().thread_set_mask();
        // SAFETY: these calls take no lock and write no memory but `errno`; both lists end in a null pointer.
        unsafe {
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            if libc::setpgid(0, 0) == 0
                && (0..3).all(|fd| libc::dup2(streams[fd as usize].as_raw_fd(), fd) == fd)
            {
                libc::execve(path.as_ptr(), argv.as_ptr(), variables.as_ptr());
            }
            let errno = Errno::last_raw().to_ne_bytes();
            libc::write(report.as_raw_fd(), errno.as_ptr().cast(), errno.len());
            libc::_exit(127)
        }
    };
    let start = if posix_only { fork } else { super::linux::vfork };
    // SAFETY: this process has one thread, and the child does nothing but the above.
    let pid = unsafe { start(&mut become_program) }?;
    drop(report);
    // The pipe closes with nothing in it once the program runs.
    let mut errno = [0; 4];
    match failure.read_exact(&mut errno) {
        Ok(()) => Err(io::Error::from_raw_os_error(i32::from_ne_bytes(errno))),
        Err(_) => Ok(pid),
    }
}

/// Runs `child` in a new process, and gives its id.
///
/// # Safety
/// This process must have one thread, and `child` must end in `exec` or `_exit`, having changed no memory.
pub(crate) unsafe fn fork(child: &mut dyn FnMut() -> i32) -> io::Result<i32> {
    // SAFETY: the caller vouches for one thread.
    match Errno::result(unsafe { libc::fork() })? {
        0 => std::process::exit(child()),
        pid => Ok(pid),
    }
}

/// This process's variables after `changes`, of which a later one overrides an earlier. Each ends in a zero byte.
fn environment(changes: &[(String, Option<String>)]) -> io::Result<Vec<u8>> {
    let mut block = Vec::new();
    let mut add = |name: &[u8], value: &[u8]| {
        [name, b"=", value, b"\0"].into_iter().for_each(|part| block.extend_from_slice(part));
    };
    for (name, value) in
        env::vars_os().filter(|(name, _)| changes.iter().all(|(changed, _)| name != &**changed))
    {
        add(name.as_bytes(), value.as_bytes());
    }
    for (at, (name, value)) in changes.iter().enumerate() {
        if let Some(value) =
            value.as_deref().filter(|_| changes[at + 1..].iter().all(|(later, _)| later != name))
        {
            add(CString::new(name.as_str())?.as_bytes(), CString::new(value)?.as_bytes());
        }
    }
    Ok(block)
}

fn null_ended(pointers: impl Iterator<Item = *const c_char>) -> Vec<*const c_char> {
    pointers.chain([ptr::null()]).collect()
}
