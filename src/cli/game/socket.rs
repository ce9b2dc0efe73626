//! Connections to a course's server.

use std::{
    io,
    net::{TcpStream, ToSocketAddrs},
    time::Duration,
};

use socket2::{SockRef, TcpKeepalive};

/// How long a server may take over what it owes at once.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);

/// The system's keep-alive ends the connection if the server's machine vanishes.
pub(super) fn connect(address: impl ToSocketAddrs) -> io::Result<TcpStream> {
    let mut outcome = Err(io::Error::other("the name has no address"));
    for address in address.to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
    }
    let stream = outcome?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    SockRef::from(&stream)
        .set_tcp_keepalive(&TcpKeepalive::new().with_time(PATIENCE).with_interval(PATIENCE / 4))?;
    Ok(stream)
}
