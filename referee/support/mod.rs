//! Plumbing that knows nothing of Kalah or of processes.

pub(crate) mod files;
pub(crate) mod progress;
pub(crate) mod seconds;
pub(crate) mod text;

pub(crate) use kalah::support::{encoding, usage, work_queue};
