//! Lengths of time, as options give them.

const MOST_SECONDS: f64 = 1e7;

#[derive(Debug, thiserror::Error)]
#[error("expected seconds, above 0 and at most {MOST_SECONDS}")]
pub(crate) struct NotSeconds;

pub(crate) fn is_duration(seconds: f64) -> bool {
    seconds > 0.0 && seconds <= MOST_SECONDS
}

/// Reads an option's value in seconds, which is then safe to turn into a `Duration`.
pub(crate) fn parse_seconds(text: &str) -> Result<f64, NotSeconds> {
    let seconds = text.trim().parse().ok().filter(|&seconds| is_duration(seconds));
    seconds.ok_or(NotSeconds)
}
