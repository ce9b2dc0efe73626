//! The two streams between the referee and a program: its pipes, or the one socket that it connects.

use std::{
    fs::File,
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    os::fd::{AsFd, BorrowedFd},
};

/// Nothing here blocks.
pub(super) enum Connection {
    Pipes {
        stdin: Option<File>,
        stdout: File,
    },
    /// With what is to be sent once it has connected.
    Listening(TcpListener, String),
    Socket(TcpStream),
}

impl Connection {
    /// A program that has gone is found out when its move is due. A whole game fits in the stream's buffer.
    pub(super) fn send(&mut self, text: &str) {
        match self {
            Connection::Pipes { stdin, .. } => {
                drop(stdin.as_mut().map(|stdin| stdin.write_all(text.as_bytes())))
            }
            Connection::Listening(_, unsent) => *unsent += text,
            Connection::Socket(socket) => drop(socket.write_all(text.as_bytes())),
        }
    }

    /// Readable when [`Connection::receive`] has something to do.
    pub(super) fn source(&self) -> BorrowedFd<'_> {
        match self {
            Connection::Pipes { stdout, .. } => stdout.as_fd(),
            Connection::Listening(listener, _) => listener.as_fd(),
            Connection::Socket(socket) => socket.as_fd(),
        }
    }

    /// How many bytes have come, which may be none; or `None` at the end of the stream.
    pub(super) fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        let received = match self {
            Connection::Pipes { stdout, .. } => stdout.read(buffer).map(|count| (count > 0).then_some(count)),
            Connection::Socket(socket) => socket.read(buffer).map(|count| (count > 0).then_some(count)),
            Connection::Listening(listener, unsent) => {
                let unsent = unsent.clone();
                listener.accept().and_then(|(socket, _)| self.take_up(socket, &unsent)).map(|()| Some(0))
            }
        };
        match received.as_ref().map_err(io::Error::kind) {
            Err(io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock) => Ok(Some(0)),
            Err(
                io::ErrorKind::ConnectionReset | io::ErrorKind::ConnectionAborted | io::ErrorKind::BrokenPipe,
            ) => Ok(None),
            _ => received,
        }
    }

    fn take_up(&mut self, socket: TcpStream, unsent: &str) -> io::Result<()> {
        socket.set_nonblocking(true)?;
        socket.set_nodelay(true)?;
        *self = Connection::Socket(socket);
        self.send(unsent);
        Ok(())
    }

    pub(super) fn end_input(&mut self) {
        match self {
            Connection::Pipes { stdin, .. } => *stdin = None,
            Connection::Listening(..) => {}
            Connection::Socket(socket) => drop(socket.shutdown(Shutdown::Write)),
        }
    }
}
