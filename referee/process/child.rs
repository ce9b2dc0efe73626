//! A supervisor as the referee's child process: its start and its end.

use std::{
    io::{self, Read},
    os::{
        fd::{AsFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::{ChildStderr, Command, Stdio},
};

use anyhow::{Context, Result, bail};

use super::{Ending, Meter, os, sandbox::Sandbox, supervisor};
use crate::support::{text, usage::Usage};

/// Dropping it waits for the supervisor, so its socket must be shut first.
pub(crate) struct Child {
    /// None once it has been waited for.
    pid: Option<i32>,
    /// What bubblewrap has to say.
    stderr: Option<ChildStderr>,
}

impl Child {
    /// Starts a supervisor on `socket`. In a group of its own it outlives a Ctrl-C, and so can clean up after it.
    ///
    /// It is a fork where that can be had. The `posix` meter goes without, as on the systems that it stands for.
    pub(crate) fn start(socket: OwnedFd, sandbox: Option<&Sandbox>, meter: Meter) -> Result<Child> {
        const FAILED: &str = "cannot start a supervisor";
        let mut command = if let Some(sandbox) = sandbox {
            sandbox.command()?
        } else if meter != Meter::Posix
            && let Some(pid) =
                os::fork_as(supervisor::NAME, socket.as_fd(), supervisor::supervise).context(FAILED)?
        {
            return Ok(Child { pid: Some(pid), stderr: None });
        } else {
            let mut command = Command::new(os::own_executable()?);
            command.arg0(supervisor::NAME).stdout(Stdio::null()).stderr(Stdio::null());
            command
        };
        let spawned = match command.arg(supervisor::ARGUMENT).stdin(socket).process_group(0).spawn() {
            Err(error) if sandbox.is_some() && error.kind() == io::ErrorKind::NotFound => {
                bail!(Usage::new("--sandbox needs bubblewrap, and there is no bwrap in PATH"))
            }
            spawned => spawned.context(FAILED)?,
        };
        Ok(Child { pid: Some(spawned.id() as i32), stderr: spawned.stderr })
    }

    /// Lets it go on, in case a player has stopped it.
    pub(crate) fn resume(&self) {
        self.pid.into_iter().for_each(os::resume);
    }

    pub(crate) fn wait(&mut self) -> Option<Ending> {
        self.pid.take().and_then(os::wait_for)
    }

    /// What bubblewrap wrote on stderr before it ended, escaped.
    pub(crate) fn complaint(&mut self) -> String {
        let mut bytes = Vec::new();
        if let Some(stderr) = self.stderr.take() {
            let _ = stderr.take(1000).read_to_end(&mut bytes);
        }
        text::escape_bytes(bytes.trim_ascii())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.wait();
    }
}
