//! What the referee and a supervisor say to each other: frames of JSON on a socket, some with descriptors.
//!
//! The first frame is the job, with the two files of a cgroup and then the log file, each if there is one. Unless it runs in place, an archive follows.

use std::{
    io::{self, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::net::UnixStream,
    },
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    error::StartError,
    os,
    settings::Meter,
    status::{Breach, Ending, Look, Summary},
};

const LONGEST_FRAME: usize = 1 << 24;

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
    /// Nothing is left running. After a build in the sandbox, an archive follows.
    Finished {
        cpu: Duration,
        farewell: Vec<u8>,
        summary: Summary,
    },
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
