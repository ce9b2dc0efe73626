//! Shows how far a solve has come: by a spinner on a terminal, and elsewhere by a line now and then.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{HumanBytes, HumanCount, ProgressBar};
use kalah::Progress;

use super::stderr::note;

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
