//! Why a program did not start or failed, and whose fault that is.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, RwLock},
    thread,
    time::Duration,
};

use nix::{errno::Errno, sys::resource::Resource};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    Job, LEAST_FREE_BYTES, Limits, MOST_TASKS, OPEN_FILES, STACK_BYTES, Workspace, os,
    wire::{Ending, Summary},
};
use crate::support::text::{escape, escape_path, shorten};

/// A runtime starts about this many threads before its first use is seen.
const SPARE_TASKS: u64 = 32;
const READ_HINT: &str = "; --sandbox-read or KALAH_SANDBOX_READ lets it see another folder";

/// The one owner of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blame {
    /// The program, or its own files.
    Program,
    /// The lack of something outside its files, such as an interpreter. It may run once that is provided.
    Dependency,
    /// The machine or the referee. Nothing may be held against the program.
    Machine,
}

impl Blame {
    /// An error that is not known to be the program's is the machine's.
    pub(crate) fn of(error: &anyhow::Error) -> Blame {
        let of_start = error.downcast_ref().map(StartError::blame);
        of_start.or_else(|| error.downcast_ref().map(CopyError::blame)).unwrap_or(Blame::Machine)
    }

    /// For a call that failed on one of the program's own files.
    fn of_errno(errno: Option<i32>) -> Blame {
        use Errno::*;
        match errno.map(Errno::from_raw) {
            Some(EACCES | EPERM | ENOENT | ENOTDIR | EISDIR | ELOOP | ENAMETOOLONG | EINVAL) => {
                Blame::Program
            }
            _ => Blame::Machine,
        }
    }
}

#[derive(Clone, Debug, Error, Serialize, Deserialize)]
pub(crate) enum StartError {
    #[error("an empty command")]
    EmptyCommand,
    #[error("{}: {obstacle}", escape(.name))]
    File { name: String, obstacle: Obstacle },
    #[error("{0} in the sandbox{hint}", hint = if .0.blame() == Blame::Dependency { READ_HINT } else { "" })]
    InSandbox(Box<StartError>),
    #[error("one of its paths is too long to copy")]
    PathTooLong,
    #[error("its supervisor, the parent process, was killed")]
    SupervisorKilled,
}

/// What keeps a file from running.
#[derive(Clone, Debug, Error, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    #[error("no such file or command")]
    NotInPath,
    /// It `is_elsewhere` if an absolute path or a link leads to it.
    #[error("no such file")]
    NoFile { is_elsewhere: bool },
    #[error("it lies in a folder that is closed to this user")]
    OutOfReach,
    #[error("it is a folder")]
    Folder,
    #[error("it is not executable (try chmod +x, or name its interpreter)")]
    NotExecutable,
    #[error("it is source code; compile it, and name the program that comes of it")]
    SourceCode,
    #[error("it is neither a program for this machine nor a script with a #! line")]
    NotAProgram,
    #[error("a byte order mark stands before its #! line; save it as UTF-8 without one")]
    ByteOrderMark,
    #[error("its #! line ends with CRLF; save it with Unix line endings")]
    Crlf,
    #[error("its interpreter, {}, is missing", escape(.0))]
    NoInterpreter(String),
    #[error("the loader that it was linked for is missing")]
    NoLoader,
    #[error("it lies on a file system that is mounted noexec")]
    NoexecMount,
    /// An `io::Error` cannot cross the supervisor's socket, but its number can.
    #[error("{}", io::Error::from_raw_os_error(*.0))]
    Os(i32),
}

impl StartError {
    pub(crate) fn blame(&self) -> Blame {
        use Obstacle::*;
        match self {
            StartError::InSandbox(error) => error.blame(),
            StartError::File { obstacle, .. } => match obstacle {
                NotInPath | NoFile { is_elsewhere: true } | OutOfReach | NoInterpreter(_) | NoLoader => {
                    Blame::Dependency
                }
                NoexecMount => Blame::Machine,
                Os(errno) => Blame::of_errno(Some(*errno)),
                _ => Blame::Program,
            },
            _ => Blame::Program,
        }
    }
}

impl From<&io::Error> for Obstacle {
    fn from(error: &io::Error) -> Obstacle {
        Obstacle::Os(error.raw_os_error().unwrap_or(libc::EINVAL))
    }
}

#[derive(Debug, Error)]
pub(crate) enum CopyError {
    #[error("{}: a copy holds at most {most_mib} MiB and {most_files} files", escape_path(.folder))]
    TooBig { folder: PathBuf, most_mib: u64, most_files: usize },
    #[error("cannot read {}", shown(.0))]
    Read(PathBuf, #[source] io::Error),
    #[error("cannot write the copy of {}", shown(.0))]
    Write(PathBuf, #[source] io::Error),
}

/// A path that is too long to copy is too long to show.
fn shown(path: &Path) -> String {
    shorten(&escape_path(path), 300)
}

impl CopyError {
    pub(crate) fn blame(&self) -> Blame {
        match self {
            CopyError::TooBig { .. } => Blame::Program,
            CopyError::Read(_, error) => Blame::of_errno(error.raw_os_error()),
            CopyError::Write(_, error) if error.kind() == io::ErrorKind::InvalidFilename => Blame::Program,
            CopyError::Write(..) => Blame::Machine,
        }
    }
}

/// Something that the machine denied a program.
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
    #[error("ulimit -{0} allows a program {1}, less than its due of {2}")]
    LowLimit(char, u64, u64),
    #[error("ulimit -t stopped a program within its budget")]
    CpuLimit,
    #[error("ulimit -f stopped a program from writing a file")]
    FileSizeLimit,
}

/// What a job was promised, and the state of the machine as it began. It is checked in the referee, whose limits a
/// sandboxed program cannot lower to pass its own fault off as the machine's.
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
        for (flag, resource, due, unit) in
            [('s', Resource::RLIMIT_STACK, STACK_BYTES, 1024), ('n', Resource::RLIMIT_NOFILE, OPEN_FILES, 1)]
        {
            if let Some(low) = limit(resource).filter(|&most| most < due) {
                return Err(Shortage::LowLimit(flag, low / unit, due / unit));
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

/// A hard limit that programs inherit from the referee. The soft ones are set for them.
fn limit(resource: Resource) -> Option<u64> {
    Some(os::limits(resource).1).filter(|&hard| hard != u64::MAX)
}

/// How many processes Linux has killed for memory, in any cgroup.
fn oom_kills() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// Only writing shows a quota. The file has no name, and goes at once.
fn is_full(folder: &Path) -> bool {
    let bytes = os::limits(Resource::RLIMIT_FSIZE).0.min(LEAST_FREE_BYTES);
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
