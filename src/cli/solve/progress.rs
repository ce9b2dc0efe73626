//! A long solve and whoever waits for it: its progress is shown, and Ctrl-C ends it in good order.

use std::{
    io::{self, IsTerminal},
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

/// A terminal is redrawn no more often.
const REDRAW: Duration = Duration::from_millis(100);

/// Shows progress by a spinner on a terminal, and elsewhere by a line now and then.
#[derive(Clone)]
pub(super) struct Status {
    spinner: ProgressBar,
    between: Duration,
    shown: Arc<Mutex<Instant>>,
}

impl Status {
    pub(super) fn new(between_lines: Duration) -> Status {
        let spinner = ProgressBar::new_spinner();
        let between = if spinner.is_hidden() { between_lines } else { REDRAW };
        Status { spinner, between, shown: Arc::new(Mutex::new(Instant::now())) }
    }

    pub(super) fn show(&self, words: impl FnOnce() -> String) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if shown.elapsed() >= self.between {
            let line = format!("{} s, {}", self.spinner.elapsed().as_secs(), words());
            if self.spinner.is_hidden() {
                note(line)
            } else {
                self.spinner.set_message(line)
            }
            *shown = Instant::now();
        }
    }

    pub(super) fn show_proof(&self, Progress { nodes, table_stones, bytes, lower, upper, .. }: Progress) {
        let (nodes, memory) = (HumanCount(nodes), HumanBytes(bytes as u64));
        self.show(|| {
            format!("from {lower:+} to {upper:+}, {nodes} nodes, {memory}, table of {table_stones} stones")
        });
    }

    /// Takes the spinner away while something is printed to the same terminal.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.spinner.is_hidden() || !io::stdout().is_terminal() {
            print()
        } else {
            self.spinner.suspend(print)
        }
    }

    pub(super) fn clear(&self) {
        self.spinner.finish_and_clear();
    }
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
