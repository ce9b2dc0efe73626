//! A long solve and whoever waits for it: its progress is shown, and Ctrl-C ends it in good order.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use indicatif::{HumanBytes, HumanCount, ProgressBar};
use kalah::Progress;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::emulate_default_handler,
};

use crate::cli::streams::note;

/// Shows progress by a spinner on a terminal, and elsewhere by a line now and then.
pub(crate) fn shown_on(spinner: ProgressBar, between_lines: Duration) -> Arc<dyn Fn(Progress) + Send + Sync> {
    let last_line = Mutex::new(Instant::now());
    Arc::new(move |progress| {
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if !spinner.is_hidden() {
            spinner.set_message(describe(progress, spinner.elapsed()));
            spinner.tick();
        } else if last_line.elapsed() >= between_lines {
            note(describe(progress, spinner.elapsed()));
            *last_line = Instant::now();
        }
    })
}

fn describe(
    Progress { nodes, table_stones, bytes, lower, upper, .. }: Progress,
    elapsed: Duration,
) -> String {
    let (seconds, nodes, memory) = (elapsed.as_secs(), HumanCount(nodes), HumanBytes(bytes as u64));
    format!(
        "{seconds} s, from {lower:+} to {upper:+}, {nodes} nodes, {memory}, table of {table_stones} stones"
    )
}

#[derive(Default)]
pub(crate) struct Interrupt {
    /// Set by the first signal. A second one ends the program at once.
    pub flag: Arc<AtomicBool>,
    /// Zero until one comes.
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    pub(crate) fn watch() -> Result<Interrupt> {
        let interrupt = Interrupt::default();
        for signal in [SIGINT, SIGTERM] {
            // The actions run in this order, so the first signal finds the flag still clear.
            flag::register_conditional_default(signal, interrupt.flag.clone())
                .and_then(|_| flag::register_usize(signal, interrupt.signal.clone(), signal as usize))
                .and_then(|_| flag::register(signal, interrupt.flag.clone()))
                .context("cannot catch signals")?;
        }
        Ok(interrupt)
    }

    /// Dies of the signal if one came, so that a shell's loop stops too.
    pub(crate) fn end_if_signalled(&self) -> Result<()> {
        match self.signal.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => emulate_default_handler(signal as i32).context("cannot raise a signal"),
        }
    }
}
