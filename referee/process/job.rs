//! A program to run, with its surroundings and limits.

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

use super::settings::Settings;

/// Processes and threads together; a JVM on a large machine starts over a hundred.
pub(super) const MOST_TASKS: u64 = 512;
/// What a program may write beside the copy of its files.
pub(super) const SPARE_DISK_MIB: u64 = 64;
/// A disk with less room counts as full.
pub(super) const LEAST_FREE_BYTES: u64 = 1 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub argv: Vec<String>,
    pub folder: Option<PathBuf>,
    /// Changes to the inherited variables, in order. One without a value is removed.
    pub env: Vec<(String, Option<String>)>,
    pub workspace: Workspace,
    pub limits: Limits,
    /// A build has no input, and both of its outputs go to the log.
    pub is_build: bool,
    /// The variable that tells the program a port on 127.0.0.1, at which it is awaited. Such a program has no
    /// input, and both of its outputs go to the log.
    pub port_variable: Option<String>,
    pub log_bytes: u64,
    pub settings: Settings,
}

/// Where a program finds its files.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Workspace {
    InPlace,
    TemporaryCopy,
    Sandbox,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub cpu: Option<Duration>,
    pub memory_mib: u64,
}
