//! Starts, meters, sandboxes and cleans up one process tree. It knows nothing of Kalah.
//!
//! ```text
//! referee ── socket: orders and reports ── supervisor (meters, reaps, keeps stderr, kills)
//!    └────── pipes: input and output ───── program, and all that it starts
//! ```
//!
//! `link`, `build`, `sandbox` and `view` run in the referee; `supervisor`, `workspace`, `tree`, `listing` and
//! `meter` in a supervisor. `wire` is what passes between the two.

mod blame;
mod build;
mod executable;
mod files;
mod link;
mod listing;
mod meter;
pub(crate) mod os;
mod sandbox;
mod supervisor;
mod tree;
mod view;
mod wire;
mod workspace;

use std::{
    env,
    ffi::OsString,
    path::{self, PathBuf},
    time::Duration,
};

use clap::builder::{OsStringValueParser, TypedValueParser};
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    blame::{Blame, CopyError, StartError},
    build::{BuildFailure, BuildJob},
    executable::{find_executable, search_path},
    files::{FileKind, FileList, copy_folder, remove_folder},
    link::{Link, State},
    supervisor::supervise_if_asked,
    view::SystemFolders,
    wire::{Activity, Breach, Ending, Look},
};
use crate::support::usage::Usage;

const METER_VARIABLE: &str = "KALAH_METER";
const READ_VARIABLE: &str = "KALAH_SANDBOX_READ";

/// Processes and threads together; a JVM on a large machine starts over a hundred.
const MOST_TASKS: u64 = 512;
/// What a program may write beside the copy of its files.
const SPARE_DISK_MIB: u64 = 64;
/// A disk with less room counts as full.
const LEAST_FREE_BYTES: u64 = 1 << 20;
/// The `ulimit -s` and `ulimit -n` of every program, which are what Linux gives a student by default.
const STACK_BYTES: u64 = 8 << 20;
const OPEN_FILES: u64 = 1024;

/// A program to run, with its surroundings and limits.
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
    /// Where the program is awaited on 127.0.0.1. It then has no input, and both of its outputs go to the log.
    pub port: Option<Port>,
    pub log_bytes: u64,
    pub settings: Settings,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Port {
    /// Any that is free. The program is told it in this variable.
    Told(String),
    Fixed(u16),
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

impl Job {
    fn is_sandboxed(&self) -> bool {
        self.workspace == Workspace::Sandbox
    }

    fn runs_as_nobody(&self) -> bool {
        self.settings.as_nobody && !self.is_sandboxed() && os::is_root()
    }

    /// Whether the program is kept from the user's files and variables.
    fn is_confined(&self) -> bool {
        self.is_sandboxed() || self.runs_as_nobody()
    }

    /// Those of this process's variables that the program inherits.
    fn inherited_variables(&self) -> impl Iterator<Item = (OsString, OsString)> {
        // These are the grader's own business, and a seed would tell the panel's moves.
        const WITHHELD: [&str; 4] = ["KALAH_NO_SANDBOX", "KALAH_SEED", READ_VARIABLE, METER_VARIABLE];
        let is_clean = self.settings.clean_env || self.is_confined();
        env::vars_os().filter(move |(name, _)| {
            let name = &*name.to_string_lossy();
            !is_clean
                || ["PATH", "LANG", "LANGUAGE"].contains(&name)
                || ["LC_", "KALAH_"].iter().any(|prefix| name.starts_with(prefix))
                    && !WITHHELD.contains(&name)
                || self.settings.keep_env.iter().any(|kept| kept == name)
        })
    }
}

/// How programs are run, as the user chooses it. It travels with a run to other machines.
#[derive(clap::Args, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[group(id = "process-settings")]
#[serde(default)]
pub(crate) struct Settings {
    /// The best CPU meter to try: cgroup, perf, proc or posix
    #[arg(long, env = METER_VARIABLE, default_value = "cgroup", value_parser = Meter::parse)]
    pub meter: Meter,
    /// More folders that the sandbox shows, read-only, such as an interpreter's
    #[arg(long = "sandbox-read", env = READ_VARIABLE, value_name = "DIR:DIR", value_delimiter = ':')]
    #[arg(value_parser = OsStringValueParser::new().map(|folder| absolute(folder.into())))]
    pub readable: Vec<PathBuf>,
    /// Outside the sandbox too, give programs and builds only PATH, the locale, KALAH_* and those of --keep-env
    #[arg(long)]
    pub clean_env: bool,
    /// More variables that the sandbox and --clean-env let through
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    pub keep_env: Vec<String>,
    /// Files and folders that the sandbox hides, even inside a folder that it shows.
    #[arg(skip)]
    pub hidden: Vec<PathBuf>,
    /// Whether programs that run outside the sandbox run as `nobody`, where the referee is root.
    #[arg(skip)]
    pub as_nobody: bool,
}

/// As with no flag given.
impl Default for Settings {
    fn default() -> Settings {
        let meter = env::var(METER_VARIABLE).ok().and_then(|name| Meter::parse(&name).ok());
        let readable = env::var_os(READ_VARIABLE);
        Settings {
            meter: meter.unwrap_or_default(),
            readable: readable.iter().flat_map(env::split_paths).map(absolute).collect(),
            clean_env: false,
            keep_env: Vec::new(),
            hidden: Vec::new(),
            as_nobody: false,
        }
    }
}

/// An empty path, as between two colons, stays empty and names no folder.
fn absolute(folder: PathBuf) -> PathBuf {
    path::absolute(&folder).unwrap_or(folder)
}

/// How a program's CPU is read, from the best way to the weakest.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum Meter {
    /// A cgroup of the program's own, and `/proc` too.
    #[default]
    Cgroup,
    /// A task clock that every child inherits, and `/proc` too.
    Perf,
    /// The tree of processes in `/proc`, and `wait4`.
    Proc,
    /// `ps` and `wait4`.
    Posix,
}

impl Meter {
    fn parse(name: &str) -> Result<Meter, Usage> {
        if name.is_empty() {
            return Ok(Meter::default());
        }
        name.parse().map_err(|_| Usage::new("KALAH_METER must be cgroup, perf, proc or posix"))
    }
}
