//! Asks, when a program has failed, whether the machine denied it what it was promised.
//!
//! It runs in the referee, whose limits a sandboxed program cannot lower to pass its own fault off as the machine's.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, RwLock},
    thread,
    time::Duration,
};

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
use thiserror::Error;

use super::{
    job::{Job, LEAST_FREE_BYTES, Limits, MOST_TASKS, Workspace},
    os,
    status::{Ending, Summary},
};
use crate::support::text::escape_path;

/// A runtime starts about this many threads before its first use is seen.
const SPARE_TASKS: u64 = 32;

#[derive(Debug, Error)]
pub(super) enum Shortage {
    #[error("the machine ran out of memory, and the kernel killed a process")]
    OutOfMemory,
    #[error("the machine has too few processes to spare (see ulimit -u)")]
    Tasks(#[source] io::Error),
    #[error("the disk of {} is full", escape_path(.0))]
    Disk(PathBuf),
    #[error("{} is mounted noexec; set TMPDIR to a folder that is not", escape_path(.0))]
    Noexec(PathBuf),
    #[error("ulimit -{0} allows a program {1} MiB, less than its limit of {2} MiB")]
    MemoryLimit(char, u64, u64),
    #[error("ulimit -t stopped a program within its budget")]
    CpuLimit,
    #[error("ulimit -f stopped a program from writing a file")]
    FileSizeLimit,
}

/// What a job was promised, and the state of the machine as it began.
pub(super) struct Promise {
    limits: Limits,
    workspace: Workspace,
    folder: PathBuf,
    oom_kills: Option<u64>,
}

impl Promise {
    pub(super) fn of(job: &Job) -> Promise {
        let folder = job.folder.clone().unwrap_or(".".into());
        Promise { limits: job.limits, workspace: job.workspace, folder, oom_kills: oom_kills() }
    }

    /// The program's processes must be gone, so that they hold nothing that is looked for here.
    pub(super) fn check(
        &self,
        ending: Option<Ending>,
        cpu: Duration,
        summary: Summary,
    ) -> Result<(), Shortage> {
        // One that the kernel caught past its own limit, between two readings, has only itself to blame.
        if oom_kills() > self.oom_kills && summary.peak_mib <= self.limits.memory_mib {
            return Err(Shortage::OutOfMemory);
        }
        self.check_inherited_limits(ending, cpu)?;
        self.check_disks(ending, summary)?;
        start_threads((summary.peak_tasks + SPARE_TASKS).min(MOST_TASKS / 2)).map_err(Shortage::Tasks)
    }

    fn check_inherited_limits(&self, ending: Option<Ending>, cpu: Duration) -> Result<(), Shortage> {
        for (flag, resource) in [('v', Resource::RLIMIT_AS), ('d', Resource::RLIMIT_DATA)] {
            let mib = limit(resource).map(|bytes| bytes >> 20);
            if let Some(mib) = mib.filter(|&mib| mib < self.limits.memory_mib) {
                return Err(Shortage::MemoryLimit(flag, mib, self.limits.memory_mib));
            }
        }
        // The kernel counts for this limit in ticks, and so a little differently.
        if limit(Resource::RLIMIT_CPU).is_some_and(|seconds| cpu.as_secs_f64() >= 0.9 * seconds as f64) {
            return Err(Shortage::CpuLimit);
        }
        let is_too_long = matches!(ending, Some(Ending::Signal(libc::SIGXFSZ)))
            || ending == Some(Ending::Status(128 + libc::SIGXFSZ));
        if is_too_long && limit(Resource::RLIMIT_FSIZE).is_some() {
            return Err(Shortage::FileSizeLimit);
        }
        Ok(())
    }

    fn check_disks(&self, ending: Option<Ending>, summary: Summary) -> Result<(), Shortage> {
        let temporary = env::temp_dir();
        match self.workspace {
            Workspace::InPlace if is_full(&self.folder) => Err(Shortage::Disk(self.folder.clone())),
            // A shell exits so when it may not run a file.
            Workspace::TemporaryCopy
                if ending == Some(Ending::Status(126)) && os::is_on_noexec_mount(&temporary) =>
            {
                Err(Shortage::Noexec(temporary))
            }
            Workspace::InPlace | Workspace::TemporaryCopy if summary.disk_was_full || is_full(&temporary) => {
                Err(Shortage::Disk(temporary))
            }
            _ => Ok(()),
        }
    }
}

/// A limit that programs inherit from the referee.
#[allow(clippy::unnecessary_cast, reason = "these types are narrower on some systems")]
fn limit(resource: Resource) -> Option<u64> {
    let (soft, _) = getrlimit(resource).ok()?;
    (soft != RLIM_INFINITY).then_some(soft as u64)
}

/// How many processes Linux has killed for memory, in any cgroup.
fn oom_kills() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// Only writing shows a quota. The file has no name, and goes at once.
fn is_full(folder: &Path) -> bool {
    let bytes = limit(Resource::RLIMIT_FSIZE).unwrap_or(u64::MAX).min(LEAST_FREE_BYTES);
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![1; bytes as usize]));
    written
        .is_err_and(|error| matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded))
}

/// Holds `count` threads at once, which count against the same limits as processes.
fn start_threads(count: u64) -> io::Result<()> {
    // Two such trials at once would fail each other.
    static ONE_TRIAL: Mutex<()> = Mutex::new(());
    let (_turn, gate) = (ONE_TRIAL.lock(), RwLock::new(()));
    thread::scope(|scope| {
        let _closed = gate.write();
        let start = |_| thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, || drop(gate.read()));
        (0..count).map(start).try_for_each(|started| started.map(drop))
    })
}
