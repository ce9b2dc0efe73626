//! A WebSocket as a stream of lines, which one thread reads while another writes.

use std::{
    collections::VecDeque,
    io::{self, Read, Write},
    net::TcpStream,
    os::fd::AsFd,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail};
use nix::poll::{PollFd, PollFlags, poll};
use tungstenite::{
    Error, HandshakeError, Message, http::Uri, protocol::WebSocketConfig, stream::MaybeTlsStream,
};

use crate::cli::game::socket::{self, PATIENCE};

const LONGEST_MESSAGE: usize = 1 << 20;
/// How often what could not be written at once is tried again.
const WAKE_MILLISECONDS: u16 = 1000;
/// A server is pinged after [`PATIENCE`], and taken for gone after this.
const LONGEST_SILENCE: Duration = PATIENCE.saturating_mul(3);

type Shared = tungstenite::WebSocket<MaybeTlsStream<TcpStream>>;

/// The socket never blocks, so neither thread holds the lock while it waits.
#[derive(Clone)]
pub(super) struct WebSocket {
    shared: Arc<Mutex<Shared>>,
    socket: Arc<TcpStream>,
    unread: VecDeque<u8>,
}

impl WebSocket {
    /// A `wss` server's certificate is checked against the system's roots.
    pub(super) fn connect(url: &str) -> Result<WebSocket> {
        let uri: Uri = url.parse()?;
        let usual_port = match uri.scheme_str() {
            Some("ws") => 80,
            Some("wss") => 443,
            _ => bail!("an address begins with ws:// or wss://, or is HOST:PORT"),
        };
        let host = uri.host().context("it names no host")?.trim_matches(['[', ']']);
        let stream = socket::connect((host, uri.port_u16().unwrap_or(usual_port)))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let config = WebSocketConfig::default()
            .max_message_size(Some(LONGEST_MESSAGE))
            .max_frame_size(Some(LONGEST_MESSAGE));
        let (shared, _) = tungstenite::client_tls_with_config(&uri, stream.try_clone()?, Some(config), None)
            .map_err(|error| match error {
                HandshakeError::Interrupted(_) => anyhow!("no answer within {} s", PATIENCE.as_secs()),
                HandshakeError::Failure(error) => anyhow!("{error}"),
            })?;
        stream.set_nonblocking(true)?;
        Ok(WebSocket {
            shared: Arc::new(Mutex::new(shared)),
            socket: Arc::new(stream),
            unread: VecDeque::new(),
        })
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next message; none once the connection is closed.
    fn receive(&self) -> io::Result<Option<Message>> {
        let (began, mut has_pinged) = (Instant::now(), false);
        loop {
            match self.lock().read() {
                Ok(Message::Close(_)) | Err(Error::ConnectionClosed) => return Ok(None),
                Ok(message) => return Ok(Some(message)),
                Err(error) => unless_blocked(error)?,
            }
            if began.elapsed() > LONGEST_SILENCE {
                return Err(io::Error::other(format!("nothing came for {} s", LONGEST_SILENCE.as_secs())));
            } else if began.elapsed() > PATIENCE && !std::mem::replace(&mut has_pinged, true) {
                self.lock().write(Message::Ping(Default::default())).or_else(unless_blocked)?;
            }
            self.lock().flush().or_else(unless_blocked)?;
            // Whatever ends the wait, the next read tells.
            let _ = poll(&mut [PollFd::new(self.socket.as_fd(), PollFlags::POLLIN)], WAKE_MILLISECONDS);
        }
    }
}

fn unless_blocked(error: Error) -> io::Result<()> {
    match error {
        Error::Io(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(()),
        error => Err(io::Error::other(error.to_string())),
    }
}

impl Read for WebSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            match self.receive()? {
                // A message need not end its line, and a blank line means nothing.
                Some(message @ (Message::Text(_) | Message::Binary(_))) => {
                    self.unread.extend(message.into_data().iter().chain(b"\n"));
                }
                Some(_) => {}
                None => break,
            }
        }
        self.unread.read(buffer)
    }
}

impl Write for WebSocket {
    /// Each call is one message.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let message = Message::text(str::from_utf8(line).map_err(io::Error::other)?);
        self.lock().send(message).or_else(unless_blocked).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.lock().flush().or_else(unless_blocked)
    }
}
