//! How programs are run, as the user chooses it. It travels with each job, and with a run to other machines.

use std::{
    env,
    ffi::OsStr,
    fmt,
    path::{self, PathBuf},
};

use clap::{
    ValueEnum,
    builder::{OsStringValueParser, TypedValueParser},
};
use serde::{Deserialize, Serialize};

use crate::support::usage::Usage;

const METER_VARIABLE: &str = "KALAH_METER";
const READ_VARIABLE: &str = "KALAH_SANDBOX_READ";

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
    /// Give programs and builds only PATH, the locale, KALAH_* and the variables of --keep-env
    #[arg(long)]
    pub clean_env: bool,
    /// Variables that --clean-env lets through
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', requires = "clean_env")]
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

impl Settings {
    /// Whether a program inherits this variable from the referee.
    pub(super) fn passes(&self, name: &OsStr) -> bool {
        let name = name.to_string_lossy();
        !self.clean_env
            || ["PATH", "LANG", "LANGUAGE"].contains(&&*name)
            || ["LC_", "KALAH_"].iter().any(|prefix| name.starts_with(prefix))
            || self.keep_env.iter().any(|kept| *kept == name)
    }
}

/// An empty path, as between two colons, stays empty and names no folder.
fn absolute(folder: PathBuf) -> PathBuf {
    path::absolute(&folder).unwrap_or(folder)
}

/// How a program's CPU is read, from the best way to the weakest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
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

impl fmt::Display for Meter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.to_possible_value().unwrap_or_default().get_name())
    }
}

impl Meter {
    fn parse(name: &str) -> Result<Meter, Usage> {
        if name.is_empty() {
            return Ok(Meter::default());
        }
        Meter::from_str(name, true).map_err(|_| Usage::new("KALAH_METER must be cgroup, perf, proc or posix"))
    }
}
