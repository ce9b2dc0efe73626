//! Games under the `kgp` protocol. One thread talks to the server, so that a `ping` or a `stop` never waits
//! for a search, and another thinks.

mod listener;
mod thinker;
mod websocket;

use std::{
    env,
    io::{BufReader, Read, Write},
    sync::{Arc, Mutex, atomic::AtomicBool, mpsc},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use kalah::{
    protocol::{
        Protocol,
        kgp::{Client, Line},
    },
    support::usage::Usage,
};

use self::{
    listener::{Identity, Listener, Parting},
    thinker::Thinker,
    websocket::WebSocket,
};
use super::{Args, socket};
use crate::cli::streams::note;

/// The pause before a dropped connection is made again. It doubles with each try, up to the second, which is the last.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(32)];

pub(super) fn play(args: &Args) -> Result<()> {
    let address = args.connect.clone().or_else(address_from_environment).context(Usage::new(
        "name the kgp server with --connect HOST:PORT or --connect URL, or with both KGP_HOST and KGP_PORT",
    ))?;
    let identity =
        Identity { name: args.name.clone(), token: env::var("KGP_TOKEN").ok().filter(|it| !it.is_empty()) };
    let interrupt = Arc::new(AtomicBool::new(false));
    let mut thinker = Thinker::new(args.settings(), args.engine.budget, interrupt.clone());
    let mut connection =
        connect(&address).with_context(|| Usage::new(format!("cannot connect to {address:?}")))?;
    let mut pause = PAUSES[0];
    loop {
        let ((input, output), (requests, incoming)) = (connection, mpsc::channel());
        let listener = Listener::new(output.clone(), requests, interrupt.clone(), identity.clone());
        let listener = thread::Builder::new().spawn(|| listener.run(BufReader::new(input)));
        let listener = listener.context("cannot start a thread")?;
        thinker.run(&incoming, &output)?;
        let Parting::Dropped { mut why, was_of_use } =
            listener.join().expect("the listener does not panic")?
        else {
            return Ok(());
        };
        // A plain port is a tournament's or a referee's, which has a client for one game.
        if !is_url(&address) {
            note(format_args!("player: {why:#}"));
            return Ok(());
        }
        pause = if was_of_use { PAUSES[0] } else { pause };
        connection = loop {
            if pause > PAUSES[1] {
                return Err(why.context(format!("giving up on {address:?}")));
            }
            note(format_args!("player: {why:#}; connecting again in {} s", pause.as_secs_f32()));
            thread::sleep(pause);
            pause *= 2;
            match connect(&address) {
                Ok(connection) => break connection,
                Err(error) => why = error,
            }
        };
    }
}

/// The sending half of the connection, which both threads share.
#[derive(Clone)]
struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    /// A failure is passed over: the server may have said goodbye already, and the reading half will tell.
    fn send(&self, reference: Option<u64>, command: Client) {
        let line = format!("{}{}", Line::answering(reference, command), Protocol::Kgp.line_end());
        let _ = self.0.lock().map(|mut stream| stream.write_all(line.as_bytes()));
    }
}

fn is_url(address: &str) -> bool {
    address.contains("://")
}

fn connect(address: &str) -> Result<(Box<dyn Read + Send>, Output)> {
    fn halves<S: Read + Write + Send + 'static>(input: S, output: S) -> (Box<dyn Read + Send>, Output) {
        (Box::new(input), Output(Arc::new(Mutex::new(output))))
    }
    if is_url(address) {
        WebSocket::connect(address).map(|socket| halves(socket.clone(), socket))
    } else {
        let stream = socket::connect(address)?;
        Ok(halves(stream.try_clone()?, stream))
    }
}

/// The variables by which a referee tells its clients where it listens.
fn address_from_environment() -> Option<String> {
    let [host, port] =
        ["KGP_HOST", "KGP_PORT"].map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
    host.clone().filter(|host| is_url(host)).or_else(|| Some(format!("{}:{}", host?, port?)))
}
