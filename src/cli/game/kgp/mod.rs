//! Games under the `kgp` protocol. One thread talks to the server, so that a `ping` or a `stop` never waits
//! for a search, and another thinks.

mod listener;
mod thinker;

use std::{
    env,
    io::{BufReader, Write},
    net::TcpStream,
    sync::{Arc, Mutex, atomic::AtomicBool, mpsc},
    thread,
};

use anyhow::{Context, Result, ensure};
use kalah::{
    protocol::{
        Protocol,
        kgp::{Client, Line},
    },
    support::usage::Usage,
};

use super::Args;

pub(super) fn play(args: &Args) -> Result<()> {
    let interrupt = Arc::new(AtomicBool::new(false));
    let thinker = thinker::Thinker::new(args.settings(), args.engine.budget, interrupt.clone());
    let (input, output) = connect(args.connect.as_deref())?;
    let (requests, incoming) = mpsc::channel();
    let listener = listener::Listener::new(output.clone(), requests, interrupt);
    let listener = thread::Builder::new().spawn(|| listener.run(input)).context("cannot start a thread")?;
    thinker.run(&incoming, &output)?;
    listener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The sending half of the connection, which both threads share.
#[derive(Clone)]
struct Output(Arc<Mutex<TcpStream>>);

impl Output {
    /// A failure is passed over: the server may have said goodbye already, and the reading half will tell.
    fn send(&self, reference: Option<u64>, command: Client) {
        let line = format!("{}{}", Line::answering(reference, command), Protocol::Kgp.line_end());
        let _ = self.0.lock().map(|mut stream| stream.write_all(line.as_bytes()));
    }
}

fn connect(address: Option<&str>) -> Result<(BufReader<TcpStream>, Output)> {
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
