//! Games under the `kgp` protocol. One thread talks to the server, so that a `ping` or a `stop` never waits
//! for a search, and another thinks.

mod connection;
mod listener;
mod thinker;

use std::{
    sync::{Arc, atomic::AtomicBool, mpsc},
    thread,
};

use anyhow::{Context, Result};

use super::args::Args;
use crate::cli::options::Options;

pub(super) fn play(args: &Args, options: &Options) -> Result<()> {
    let interrupt = Arc::new(AtomicBool::new(false));
    let thinker = thinker::Thinker::new(args.settings(options), options.budget, interrupt.clone());
    let (input, output) = connection::connect(args.connect.as_deref())?;
    let (requests, incoming) = mpsc::channel();
    let listener = listener::Listener::new(output.clone(), requests, interrupt);
    let listener = thread::Builder::new().spawn(|| listener.run(input)).context("cannot start a thread")?;
    thinker.run(&incoming, &output)?;
    listener.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
