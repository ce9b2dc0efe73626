//! A progress bar with the time left; in a log, a line now and then.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const BETWEEN_LOG_LINES: Duration = Duration::from_secs(60);

/// The bars that have been begun and not ended, which a message must not be written across.
static SHOWN: Mutex<Vec<ProgressBar>> = Mutex::new(Vec::new());

pub(crate) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_line: Mutex<Instant>,
}

impl Progress {
    pub(crate) fn new(total: u64, unit: &'static str) -> Progress {
        // Games differ a thousandfold in length, so the mean so far is a better guide than the latest pace.
        let left = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&time_left(state.elapsed(), state.pos(), state.len().unwrap_or(0)));
        };
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix}{left} {msg}");
        let style = style.expect("the template is sound").with_key("left", left);
        let bar = ProgressBar::new(total).with_style(style).with_prefix(unit);
        bar.tick();
        SHOWN.lock().unwrap().push(bar.clone());
        Progress { bar, unit, last_line: Mutex::new(Instant::now()) }
    }

    pub(crate) fn set(&self, done: u64) {
        self.bar.set_position(done);
        let mut last_line = self.last_line.lock().unwrap();
        if self.bar.is_hidden() && last_line.elapsed() >= BETWEEN_LOG_LINES {
            *last_line = Instant::now();
            let total = self.bar.length().unwrap_or(0);
            let left = time_left(self.bar.elapsed(), done, total);
            say(format!("{done}/{total} {}{left} {}", self.unit, self.bar.message()).trim_end());
        }
    }

    pub(crate) fn note(&self, note: String) {
        self.bar.set_message(note);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        SHOWN.lock().unwrap().pop();
    }
}

fn time_left(spent: Duration, done: u64, total: u64) -> String {
    let left = || spent.mul_f64(total.saturating_sub(done) as f64 / done as f64);
    if done == 0 { String::new() } else { format!(", {} left", HumanDuration(left())) }
}

/// Writes lines to stderr, escaped, since they may hold a player's name or output.
pub(crate) fn say(message: &str) {
    use std::io::Write;
    // With stderr closed there is nobody left to tell.
    let write = || drop(writeln!(std::io::stderr(), "{}", super::text::escape_lines(message)));
    match SHOWN.lock().unwrap().last() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
