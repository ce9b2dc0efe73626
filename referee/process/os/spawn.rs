//! Starts a program from a supervisor. The standard library would hand a file that is no program to a shell, and
//! leaves no moment between `fork` and `exec` in which to attach a meter.

use std::{
    collections::BTreeMap,
    convert::Infallible,
    ffi::{CString, OsString},
    io::{self, Read, Write},
    os::{
        fd::OwnedFd,
        unix::{ffi::OsStrExt, net::UnixStream},
    },
    path::Path,
};

use nix::{
    sys::{
        resource::{Resource, setrlimit},
        signal::{self, SigHandler, SigSet, Signal},
    },
    unistd::{self, ForkResult},
};

/// A program's stdin, stdout and stderr.
pub(crate) type Streams = [OwnedFd; 3];

/// The leader of a new process group, which waits to become a program. Dropping this ends it.
pub(crate) struct HeldProgram {
    pub pid: i32,
    gate: UnixStream,
}

impl HeldProgram {
    /// Only for a supervisor, which has one thread.
    pub(crate) fn fork(
        file: &Path,
        argv: &[String],
        variables: &BTreeMap<OsString, OsString>,
        streams: Streams,
    ) -> io::Result<HeldProgram> {
        let (gate, mut far_gate) = UnixStream::pair()?;
        // SAFETY: this is the only thread, so the child finds no lock held by another.
        if let ForkResult::Parent { child } = unsafe { unistd::fork() }? {
            unistd::setpgid(child, child)?;
            return Ok(HeldProgram { pid: child.as_raw(), gate });
        }
        drop(gate);
        super::die_with_parent();
        let Err(error) = far_gate.read_exact(&mut [0]).and_then(|()| execute(file, argv, variables, streams));
        let _ = far_gate.write_all(&error.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes());
        // SAFETY: it ends the child without running the supervisor's destructors.
        unsafe { libc::_exit(127) }
    }

    /// Lets the program start and gives its id, or the error of its `exec`.
    pub(crate) fn release(mut self) -> io::Result<i32> {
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
) -> io::Result<Infallible> {
    let argv: Vec<_> = argv.iter().map(|word| CString::new(word.as_str())).collect::<Result<_, _>>()?;
    let assignments =
        variables.iter().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
    let variables: Vec<_> = assignments.map(CString::new).collect::<Result<_, _>>()?;
    // A class of crashing programs would fill the disk with core files.
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    SigSet::empty().thread_set_mask()?;
    // SAFETY: it installs no handler. Rust ignores SIGPIPE, and the program would inherit that.
    unsafe { signal::signal(Signal::SIGPIPE, SigHandler::SigDfl) }?;
    unistd::dup2_stdin(stdin)?;
    unistd::dup2_stdout(stdout)?;
    unistd::dup2_stderr(stderr)?;
    Ok(unistd::execve(&CString::new(file.as_os_str().as_bytes())?, &argv, &variables)?)
}
