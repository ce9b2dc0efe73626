//! What a supervisor sees of its program.

use std::{fmt, time::Duration};

use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize};

use super::job::MOST_TASKS;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Look {
    pub cpu: Duration,
    pub activity: Activity,
    /// The last lines, escaped.
    pub stderr: Vec<String>,
}

/// What a program's threads are doing; of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Activity {
    #[default]
    Asleep,
    /// Blocked on its stdin.
    Reading,
    OnDisk,
    /// Running, or waiting for a core.
    Runnable,
}

/// A limit that a program has passed. It reads as words that follow the program's name. Records store it.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Breach {
    #[error("used {:.3} s of CPU, past its budget of {} s", .used.as_secs_f64(), .limit.as_secs_f64())]
    Cpu { used: Duration, limit: Duration },
    #[error("held {mib} MiB, past its limit of {limit} MiB")]
    Memory { mib: u64, limit: u64, has_jvm: bool },
    #[error("ran {0} processes and threads, past its limit of {MOST_TASKS}")]
    Tasks(u64),
    #[error("wrote {mib} MiB, and so filled the disk that all programs share")]
    Disk { mib: u64 },
}

/// What is known of a program once nothing of it is left.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// Whether it ran children in a way that its meter cannot count in full.
    pub has_unmetered_cpu: bool,
    /// The resident size of its largest process, by the kernel's own count.
    pub peak_mib: u64,
    pub peak_tasks: u64,
    /// Whether the disk with its copy was full at any reading.
    pub disk_was_full: bool,
}

/// How a program ended by itself. Records store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Status(i32),
    Signal(i32),
}

impl Ending {
    /// Shells, `env` and the loader all exit so when a command or a library is not found.
    pub(crate) fn is_not_found(self) -> bool {
        self == Ending::Status(127)
    }

    /// Whether a shutdown or a cancelled batch job could be the cause.
    pub(crate) fn may_be_shutdown(self) -> bool {
        matches!(self, Ending::Signal(libc::SIGTERM | libc::SIGKILL | libc::SIGHUP | libc::SIGINT))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Ending::Status(status) => write!(f, "exited with status {status}"),
            Ending::Signal(number) => {
                write!(f, "was killed by signal {number}")?;
                Signal::try_from(number).map_or(Ok(()), |name| write!(f, " ({name})"))
            }
        }
    }
}
