//! What the referee and a supervisor say to each other: frames of JSON on a socket, some with descriptors.

use std::{
    fmt,
    io::{self, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    time::Duration,
};

use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Job, MOST_TASKS, Meter, blame::StartError, os};

const LONGEST_FRAME: usize = 1 << 24;

/// The first frame. With it come the two files of a cgroup and then the log file, each if there is one. Unless the
/// job runs in place, an archive follows.
#[derive(Serialize, Deserialize)]
pub(super) struct Assignment {
    pub job: Job,
    /// What a temporary copy is called.
    pub copy_name: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// Answered by `Report::Cpu`.
    ReadCpu,
    /// Answered by `Report::Look`.
    Look,
    /// Stop all its processes, or let them go on.
    Hold(bool),
    /// Stop the meter, end the input, and kill what is left after the grace. Answered by `Report::Finished`.
    Finish { grace: Duration },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// With the far ends of the program's stdin and stdout, or else its listening socket.
    Started {
        pid: i32,
        meter: Meter,
    },
    CannotStart(StartError),
    /// The supervisor's own failure, with its causes.
    Failed(String),
    Cpu(Duration),
    Look(Look),
    /// The first process has ended by itself.
    Ended(Ending),
    /// Sent before the kill, so that it is never taken for a crash.
    Breach(Breach),
    /// Nothing is left running. After a build in a copy, an archive follows.
    Finished {
        cpu: Duration,
        farewell: Vec<u8>,
        summary: Summary,
    },
}

/// What a supervisor sees of its program.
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

pub(super) struct Channel(pub UnixStream);

impl Channel {
    pub(super) fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut frame = vec![0; 4];
        serde_json::to_writer(&mut frame, message)?;
        let length = (frame.len() - 4) as u32;
        frame[..4].copy_from_slice(&length.to_le_bytes());
        let sent =
            if descriptors.is_empty() { 0 } else { os::send_with(self.0.as_fd(), &frame, descriptors)? };
        (&self.0).write_all(&frame[sent..])
    }

    /// Waits for the next frame; `UnexpectedEof` means that the other end has gone.
    pub(super) fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut header = [0; 4];
        let (read, descriptors) = os::receive_with(self.0.as_fd(), &mut header)?;
        (&self.0).read_exact(&mut header[read..])?;
        let length = u32::from_le_bytes(header) as usize;
        if length > LONGEST_FRAME {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "an oversized frame"));
        }
        let mut frame = vec![0; length];
        (&self.0).read_exact(&mut frame)?;
        Ok((serde_json::from_slice(&frame)?, descriptors))
    }
}

/// Whether an error on a channel says that the other end has gone.
pub(super) fn is_hang_up(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
}
