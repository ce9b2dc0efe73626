//! A supervisor as the referee's child process: its start and its end.

use std::{
    io::Read,
    os::{fd::OwnedFd, unix::process::CommandExt},
    process::{ChildStderr, Command, Stdio},
};

use anyhow::{Context, Result};
use nix::sys::signal::Signal;

use super::{os, status::Ending, supervisor};
use crate::support::text;

/// Dropping it waits for the supervisor, so its socket must be shut first.
pub(super) struct Child {
    /// None once it has been waited for.
    pid: Option<i32>,
    /// What bubblewrap has to say.
    stderr: Option<ChildStderr>,
}

impl Child {
    /// Starts a supervisor on `socket`. In a group of its own it outlives a Ctrl-C, and so can clean up after it.
    pub(super) fn start(socket: OwnedFd, sandbox: Option<Command>) -> Result<Child> {
        let mut command = match sandbox {
            Some(command) => command,
            None => {
                let mut command = Command::new(os::own_executable()?);
                command.arg0(supervisor::NAME).stdout(Stdio::null()).stderr(Stdio::null());
                command
            }
        };
        let spawned = command.arg(supervisor::ARGUMENT).stdin(socket).process_group(0).spawn();
        let spawned = spawned.context("cannot start a supervisor")?;
        Ok(Child { pid: Some(spawned.id() as i32), stderr: spawned.stderr })
    }

    /// Lets it go on, in case a program has stopped it.
    pub(super) fn resume(&self) {
        self.pid.into_iter().for_each(|pid| os::signal(pid, Signal::SIGCONT));
    }

    pub(super) fn wait(&mut self) -> Option<Ending> {
        self.pid.take().and_then(os::wait_for)
    }

    /// What bubblewrap wrote on stderr before it ended, escaped.
    pub(super) fn complaint(&mut self) -> String {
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
