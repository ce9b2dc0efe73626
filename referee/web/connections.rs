//! Caps the open connections. Refusing new ones would let anyone shut the host out by opening many, so an
//! old one makes room instead, and first one that has shown no secret.

use std::{
    io,
    net::SocketAddr,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll},
};

use axum::{
    extract::connect_info::Connected,
    serve::{IncomingStream, Listener},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::{TcpListener, TcpStream},
    sync::oneshot,
};

/// A browser opens six at most.
const MOST_CONNECTIONS: usize = 128;

pub(super) struct CappedListener {
    listener: TcpListener,
    /// The oldest first. Dropping a sender ends its connection.
    open: Vec<(Trust, oneshot::Sender<()>)>,
}

/// Whether a connection has carried a valid secret.
#[derive(Clone, Default)]
pub(super) struct Trust(Arc<AtomicBool>);

pub(super) struct Connection {
    stream: TcpStream,
    trust: Trust,
    ended: oneshot::Receiver<()>,
}

impl CappedListener {
    pub(super) fn new(listener: TcpListener) -> CappedListener {
        CappedListener { listener, open: Vec::new() }
    }
}

impl Listener for CappedListener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        // In a flood, those that were let in get to speak, and those that were ended to close.
        tokio::task::yield_now().await;
        let (stream, address) = Listener::accept(&mut self.listener).await;
        self.open.retain(|(_, end)| !end.is_closed());
        if self.open.len() >= MOST_CONNECTIONS {
            let stranger = self.open.iter().position(|(trust, _)| !trust.0.load(Ordering::Relaxed));
            self.open.remove(stranger.unwrap_or(0));
        }
        let (trust, (end, ended)) = (Trust::default(), oneshot::channel());
        self.open.push((trust.clone(), end));
        (Connection { stream, trust, ended }, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl Trust {
    pub(super) fn grant(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Connected<IncomingStream<'_, CappedListener>> for Trust {
    fn connect_info(incoming: IncomingStream<'_, CappedListener>) -> Trust {
        incoming.io().trust.clone()
    }
}

impl Connection {
    /// The stream, unless it has had to make room. The task is woken when that happens.
    fn stream(&mut self, context: &mut Context) -> io::Result<Pin<&mut TcpStream>> {
        if self.ended.is_terminated() || Pin::new(&mut self.ended).poll(context).is_ready() {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        Ok(Pin::new(&mut self.stream))
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.stream(context)?.poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.stream(context)?.poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream(context)?.poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.stream(context)?.poll_shutdown(context)
    }
}
