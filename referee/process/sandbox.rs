//! The bubblewrap command that a sandboxed supervisor runs under.
//!
//! The supervisor is process 1 in there, so it sees the program's CPU and signals as it would outside, and the
//! program cannot kill it. The root is one size-capped tmpfs, into which it unpacks the program's files.

use std::{
    fs::{self, File},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use super::{
    files::FileList,
    job::{Job, SPARE_DISK_MIB},
    os,
    system_folders::SystemFolders,
};
use crate::support::usage::Usage;

const BUILD_BYTES: u64 = 2 << 30;
const SHARED_MEMORY_BYTES: u64 = 64 << 20;
const NOBODY: u32 = 65534;

/// The command up to the supervisor's own arguments. The `private` folders do not show through the system's.
pub(super) fn command(job: &Job, files: &FileList, private: &[PathBuf]) -> Result<Command> {
    ensure!(cfg!(target_os = "linux"), Usage::new("--sandbox needs Linux"));
    let system = SystemFolders::new(&job.settings);
    let bytes = if job.is_build { BUILD_BYTES } else { files.room() + (SPARE_DISK_MIB << 20) };
    let mut command = Command::new("bwrap");
    command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--as-pid-1", "--new-session"]);
    command.args(["--cap-drop", "ALL"]);
    let tmpfs = |command: &mut Command, bytes: u64, at: &Path| {
        command.args(["--size", &bytes.to_string(), "--tmpfs"]).arg(at);
    };
    tmpfs(&mut command, bytes, Path::new("/"));
    for folder in &system.0 {
        match fs::read_link(folder) {
            Ok(target) if system.shows(&Path::new("/").join(&target)) => command.arg("--symlink").arg(target),
            _ => command.arg("--ro-bind-try").arg(folder),
        };
        command.arg(folder);
    }
    let mut covered: Vec<_> =
        private.iter().filter(|path| system.shows(path) && !system.owns(path) && path.is_dir()).collect();
    covered.sort();
    covered.dedup_by(|inner, outer| inner.starts_with(outer));
    for folder in covered {
        tmpfs(&mut command, bytes, folder);
    }
    command.args(["--proc", "/proc", "--dev", "/dev", "--dir", "/tmp", "--chdir", "/"]);
    tmpfs(&mut command, SHARED_MEMORY_BYTES, Path::new("/dev/shm"));
    command.args(["--remount-ro", "/dev"]);
    // The cap on processes does not bind root, who could also read the whole system.
    if os::is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    // The referee's file need not be in sight: it comes in as a descriptor, in the place of stdout.
    let referee = File::open(os::own_executable()?).context("cannot read the referee's own file")?;
    command.args(["--", "/proc/self/fd/1"]).stdout(referee).stderr(Stdio::piped());
    Ok(command)
}
