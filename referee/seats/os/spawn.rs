//! Starts a program from a supervisor. The standard library would hand a file that is no program to a shell, and
//! can prepare a child only after a full `fork`.

use std::{
    collections::BTreeMap,
    env,
    ffi::{CString, OsString, c_char},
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
pub type Streams = [OwnedFd; 3];

/// Starts `file` as the leader of a new process group, and gives its id. The caller must have one thread.
pub fn spawn(
    file: &Path,
    argv: &[String],
    changes: &[(String, Option<String>)],
    streams: Streams,
    posix_only: bool,
) -> io::Result<i32> {
    let path = CString::new(file.as_os_str().as_bytes())?;
    let argv: Vec<CString> = argv.iter().map(|word| CString::new(word.as_str())).collect::<Result<_, _>>()?;
    let variables = environment(changes)?;
    let [argv, variables] = [&argv, &variables].map(|strings| -> Vec<*const c_char> {
        strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
    });
    let (mut failure, report) = io::pipe()?;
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
pub unsafe fn fork(child: &mut dyn FnMut() -> i32) -> io::Result<i32> {
    // SAFETY: the caller vouches for one thread.
    match Errno::result(unsafe { libc::fork() })? {
        0 => std::process::exit(child()),
        pid => Ok(pid),
    }
}

fn environment(changes: &[(String, Option<String>)]) -> io::Result<Vec<CString>> {
    let mut variables: BTreeMap<OsString, OsString> = env::vars_os().collect();
    for (name, value) in changes {
        match value {
            Some(value) => variables.insert(name.into(), value.into()),
            None => variables.remove(&OsString::from(name)),
        };
    }
    let assignments =
        variables.iter().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
    Ok(assignments.map(CString::new).collect::<Result<_, _>>()?)
}
