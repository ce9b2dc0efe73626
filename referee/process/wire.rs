//! What the referee and a supervisor say to each other: frames of JSON on a socket, some with descriptors.

use std::{
    fmt,
    io::{self, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::PathBuf,
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::os;

const LONGEST_FRAME: usize = 1 << 24;

/// The first frame, with the log file if there is one. If it asks for a copy, a parcel follows.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub argv: Vec<String>,
    pub folder: Option<PathBuf>,
    /// A variable without a value is removed.
    pub env: Vec<(String, Option<String>)>,
    pub place: Place,
    pub limits: Limits,
    /// A build has no input, and both of its outputs go to the log.
    pub is_build: bool,
    /// The variable that tells the program a port on 127.0.0.1, at which it is awaited. Such a program has no
    /// input, and both of its outputs go to the log.
    pub port_variable: Option<String>,
    pub log_bytes: u64,
    /// The best meter to try.
    pub meter: Meter,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Place {
    Original,
    TemporaryCopy,
    Sandbox,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub cpu: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub tasks: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    /// Answered by `Report::Cpu`.
    ReadCpu,
    /// Answered by `Report::Look`.
    Look,
    /// Stop the meter, end the input, and kill what is left after the grace. Answered by `Report::Finished`.
    Finish { grace: Duration },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Report {
    /// With the far ends of a player's stdin and stdout, or else its listening socket, and the task clock if there is one.
    Started {
        pid: i32,
        meter: Meter,
    },
    CannotStart(String),
    /// The supervisor's own failure.
    Failed(String),
    Cpu(Duration),
    Look(Look),
    /// The first process has ended by itself.
    Ended(Ending),
    /// Sent before the kill, so that it is never taken for a crash.
    Breach(Breach),
    /// Nothing is left running. After a build in the sandbox, a parcel follows.
    Finished {
        cpu: Duration,
        farewell: Vec<u8>,
    },
}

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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Breach {
    Cpu(Duration),
    Memory { mib: u64 },
    Tasks(u64),
}

/// How a program ended by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Status(i32),
    Signal(i32),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Ending::Status(status) => write!(f, "exited with status {status}"),
            Ending::Signal(signal) => write!(f, "was killed by signal {signal}{}", os::signal_name(signal)),
        }
    }
}

/// How a program's CPU is read, from the best way to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Meter {
    /// A task clock that every child inherits, and `/proc` too.
    Perf,
    /// The tree of processes in `/proc`, and `wait4`.
    Proc,
    /// `ps` and `wait4`.
    Posix,
}

pub(crate) struct Channel(pub UnixStream);

impl Channel {
    pub(crate) fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut frame = vec![0; 4];
        serde_json::to_writer(&mut frame, message)?;
        let length = (frame.len() - 4) as u32;
        frame[..4].copy_from_slice(&length.to_le_bytes());
        let sent =
            if descriptors.is_empty() { 0 } else { os::send_with(self.0.as_fd(), &frame, descriptors)? };
        (&self.0).write_all(&frame[sent..])
    }

    /// Waits for the next frame; `UnexpectedEof` means that the other end has gone.
    pub(crate) fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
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
pub(crate) fn is_hang_up(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
}
