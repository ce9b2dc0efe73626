//! Lets a solve finish in good order after Ctrl-C or a request to terminate.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use anyhow::{Context, Result, bail};
use nix::sys::signal::{SigSet, Signal, raise};

const WAITER_STACK_BYTES: usize = 64 << 10;

pub(crate) struct Interrupt {
    /// Set by the first signal. A second one ends the program at once.
    pub flag: Arc<AtomicBool>,
    signal: Arc<OnceLock<Signal>>,
}

fn signals() -> SigSet {
    SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM])
}

impl Interrupt {
    /// Call it before any other thread starts, so that all inherit the blocked signals.
    pub(crate) fn watch() -> Result<Interrupt> {
        let interrupt = Interrupt { flag: Arc::default(), signal: Arc::default() };
        let (flag, signal) = (Arc::clone(&interrupt.flag), Arc::clone(&interrupt.signal));
        signals().thread_block().context("cannot block signals")?;
        let waiter = thread::Builder::new().stack_size(WAITER_STACK_BYTES).spawn(move || {
            if let Ok(first) = signals().wait() {
                signal.get_or_init(|| first);
                flag.store(true, Ordering::Relaxed);
            }
            // This thread stays, to take the next signal in the usual way.
            while signals().thread_unblock().is_ok() {
                thread::park();
            }
        });
        // Under a limit on threads the solve still runs, and a signal ends it at once.
        if waiter.is_err() {
            signals().thread_unblock().context("cannot unblock signals")?;
        }
        Ok(interrupt)
    }

    /// Dies of the signal if one came, so that a shell's loop stops too.
    pub(crate) fn end_if_signalled(&self) -> Result<()> {
        let Some(&signal) = self.signal.get() else { return Ok(()) };
        signals().thread_unblock().and_then(|()| raise(signal)).context("cannot raise a signal")?;
        bail!("stopped by {signal}")
    }
}
