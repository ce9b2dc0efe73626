//! A program's stdin, stdout and stderr.

use std::{
    fs::File,
    io::{self, PipeReader, PipeWriter, Read},
    os::fd::{AsFd, BorrowedFd},
};

use crate::process::os;

/// The supervisor's ends of a program's streams. None of them blocks.
pub(super) struct Pipes {
    stdin: Option<PipeWriter>,
    pub stdout: Option<PipeReader>,
    pub stderr: Option<PipeReader>,
}

impl Pipes {
    pub(super) fn new(only_logs: bool) -> io::Result<(Pipes, os::Streams)> {
        let (stderr, its_stderr) = io::pipe()?;
        os::set_nonblocking(&stderr)?;
        if only_logs {
            let streams =
                [File::open("/dev/null")?.into(), its_stderr.try_clone()?.into(), its_stderr.into()];
            return Ok((Pipes { stdin: None, stdout: None, stderr: Some(stderr) }, streams));
        }
        let ((its_stdin, stdin), (stdout, its_stdout)) = (io::pipe()?, io::pipe()?);
        os::set_nonblocking(&stdin)?;
        os::set_nonblocking(&stdout)?;
        let pipes = Pipes { stdin: Some(stdin), stdout: Some(stdout), stderr: Some(stderr) };
        Ok((pipes, [its_stdin.into(), its_stdout.into(), its_stderr.into()]))
    }

    /// The ends that the referee reads and writes.
    pub(super) fn far_ends(&self) -> Vec<BorrowedFd<'_>> {
        self.stdin.iter().map(AsFd::as_fd).chain(self.stdout()).collect()
    }

    pub(super) fn stdout(&self) -> Option<BorrowedFd<'_>> {
        self.stdout.as_ref().map(AsFd::as_fd)
    }

    pub(super) fn stderr(&self) -> Option<BorrowedFd<'_>> {
        self.stderr.as_ref().map(AsFd::as_fd)
    }

    pub(super) fn input_inode(&self) -> u64 {
        self.stdin.as_ref().and_then(os::inode).unwrap_or(0)
    }

    pub(super) fn end_input(&mut self) {
        self.stdin = None;
    }
}

/// Hands on what is waiting in a pipe, up to a full pipe's worth, and closes it at its end.
pub(super) fn drain(pipe: &mut Option<PipeReader>, mut take: impl FnMut(&[u8])) {
    let mut buffer = [0; 8192];
    for _ in 0..8 {
        match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => *pipe = None,
            Some(Ok(count)) => take(&buffer[..count]),
            _ => break,
        }
    }
}
