//! The TCP connection to a server.

use std::{
    env,
    io::{BufReader, Write},
    net::TcpStream,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, ensure};
use kalah::tools::{
    protocol::{
        Protocol,
        kgp::{Client, Line},
    },
    usage::Usage,
};

/// The sending half, which both threads share.
#[derive(Clone)]
pub(super) struct Output(Arc<Mutex<TcpStream>>);

impl Output {
    /// A failure is passed over: the server may have said goodbye already, and the reading half will tell.
    pub(super) fn send(&self, reference: Option<u64>, command: Client) {
        let line = format!("{}{}", Line::answering(reference, command), Protocol::Kgp.line_end());
        let _ = self.0.lock().map(|mut stream| stream.write_all(line.as_bytes()));
    }
}

pub(super) fn connect(address: Option<&str>) -> Result<(BufReader<TcpStream>, Output)> {
    let address = address.map(str::to_owned).or_else(address_from_environment).context(Usage::new(
        "name the kgp server with --connect HOST:PORT, or with both KGP_HOST and KGP_PORT",
    ))?;
    ensure!(
        !address.contains("://"),
        Usage::new(format!("{address:?} is a URL; give the HOST:PORT of the server's plain TCP port"))
    );
    let open = || {
        let stream = TcpStream::connect(&address)?;
        stream.set_nodelay(true)?;
        anyhow::Ok((BufReader::new(stream.try_clone()?), Output(Arc::new(Mutex::new(stream)))))
    };
    open().with_context(|| Usage::new(format!("cannot connect to {address:?}")))
}

/// The variables by which a referee tells its clients where it listens.
fn address_from_environment() -> Option<String> {
    let [host, port] =
        ["KGP_HOST", "KGP_PORT"].map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
    Some(format!("{}:{}", host?, port?))
}
