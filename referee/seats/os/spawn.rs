//! Starts a program from a supervisor.

use std::{
    collections::BTreeMap,
    env,
    ffi::{CString, OsString},
    io,
    os::unix::{ffi::OsStrExt, process::CommandExt},
    path::Path,
    process::{Command, Stdio},
};

use nix::{
    sys::{
        resource::{Resource, setrlimit},
        signal::SigSet,
    },
    unistd::execve,
};

/// A program's stdin, stdout and stderr.
pub type Streams = [Stdio; 3];

/// Starts `file` as the leader of a new process group, and gives its id. The caller must have one thread.
pub fn spawn(
    file: &Path,
    argv: &[String],
    changes: &[(String, Option<String>)],
    streams: Streams,
) -> io::Result<i32> {
    let mut variables: BTreeMap<OsString, OsString> = env::vars_os().collect();
    for (name, value) in changes {
        match value {
            Some(value) => variables.insert(name.into(), value.into()),
            None => variables.remove(&OsString::from(name)),
        };
    }
    let assign = |(name, value): (OsString, OsString)| {
        CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())
    };
    let variables: Vec<CString> = variables.into_iter().map(assign).collect::<Result<_, _>>()?;
    let argv: Vec<CString> = argv.iter().map(|word| CString::new(word.as_str())).collect::<Result<_, _>>()?;
    let path = CString::new(file.as_os_str().as_bytes())?;

    let [stdin, stdout, stderr] = streams;
    let mut command = Command::new(file);
    command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
    let become_program = move || {
        super::linux::die_with_parent();
        SigSet::empty().thread_set_mask()?;
        setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
        // The library's own `execvp` would hand a file that is no program to a shell.
        let Err(error) = execve(&path, &argv, &variables);
        Err(error.into())
    };
    // SAFETY: the supervisor has one thread, so no lock is held across the fork.
    unsafe { command.pre_exec(become_program) };
    Ok(command.spawn()?.id() as i32)
}
