//! The bubblewrap command that a sandboxed supervisor runs under.
//!
//! The supervisor is process 1 in there, so it sees the player's CPU and signals as it would outside, and the
//! player cannot kill it. The root is one size-capped tmpfs, into which it unpacks the player's files.

use std::{
    env,
    fs::{self, File},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};

use super::{archive::Parcel, os, run_build};
use crate::{submission::files::Belongings, support::usage::Usage};

/// Processes and threads together; a JVM on a large machine starts over a hundred.
pub(crate) const MOST_TASKS: u64 = 512;
const PLAYER_SPARE_BYTES: u64 = 64 << 20;
const BUILD_BYTES: u64 = 2 << 30;
const SHARED_MEMORY_BYTES: u64 = 64 << 20;
const NOBODY: u32 = 65534;
const SYSTEM: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/etc",
    "/opt",
    "/nix/store",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

pub(crate) struct Sandbox {
    bytes: u64,
    /// Folders of the system to cover with empty ones.
    covered: Vec<PathBuf>,
}

/// Fails, with the reason and exit status 2, unless programs can run in the sandbox on this machine.
pub(crate) fn check_sandbox() -> Result<()> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    match run_build(
        &["/bin/sh".into(), "-c".into(), ":".into()],
        folder.path(),
        Duration::from_secs(60),
        true,
    )?
    .failure
    {
        Some(why) => bail!(Usage::new(format!("the sandbox does not work here: a shell in it {why}"))),
        None => Ok(()),
    }
}

/// The folders that a sandboxed program may read.
fn system_folders() -> Vec<PathBuf> {
    let more = env::var_os("KALAH_SANDBOX_READ").unwrap_or_default();
    SYSTEM
        .iter()
        .map(PathBuf::from)
        .chain(env::split_paths(&more).filter(|path| path.is_absolute()))
        .collect()
}

fn is_in_sight(path: &Path) -> bool {
    system_folders().iter().any(|system| path.starts_with(system))
}

/// Whether a folder is the system's, and not a user's that happens to lie within it, as `/opt/course` may.
pub(crate) fn is_system(folder: &Path) -> bool {
    const PARTS: [&str; 9] = ["bin", "sbin", "lib", "lib64", "libexec", "share", "etc", "nix", "sys"];
    folder == "/usr/local"
        || system_folders().iter().any(|system| system == folder)
        || (is_in_sight(folder) && folder.iter().any(|part| PARTS.iter().any(|known| part == *known)))
}

impl Sandbox {
    pub(crate) fn for_player(copy: &Parcel, belongings: &Belongings) -> Sandbox {
        let own = [&belongings.own_folder, &belongings.working_folder];
        Sandbox::new(copy.bytes() + PLAYER_SPARE_BYTES, own.into_iter().chain(&belongings.foreign))
    }

    pub(crate) fn for_build(folder: &PathBuf) -> Sandbox {
        Sandbox::new(BUILD_BYTES, [folder].into_iter())
    }

    /// The `private` folders must not show through the system.
    fn new<'a>(bytes: u64, private: impl Iterator<Item = &'a PathBuf>) -> Sandbox {
        let mut covered: Vec<PathBuf> =
            private.filter(|path| is_in_sight(path) && !is_system(path) && path.is_dir()).cloned().collect();
        covered.sort();
        covered.dedup_by(|inner, outer| inner.starts_with(outer));
        Sandbox { bytes, covered }
    }

    /// The command up to the supervisor's own arguments. Its stdin is left for the socket.
    pub(crate) fn command(&self) -> Result<Command> {
        ensure!(cfg!(target_os = "linux"), Usage::new("--sandbox needs Linux"));
        let mut command = Command::new("bwrap");
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--as-pid-1", "--new-session"]);
        command.args(["--cap-drop", "ALL"]);
        let tmpfs = |command: &mut Command, bytes: u64, at: &Path| {
            command.args(["--size", &bytes.to_string(), "--tmpfs"]).arg(at);
        };
        tmpfs(&mut command, self.bytes, Path::new("/"));
        for folder in system_folders() {
            match fs::read_link(&folder) {
                Ok(target) if is_in_sight(&Path::new("/").join(&target)) => {
                    command.arg("--symlink").arg(target)
                }
                _ => command.arg("--ro-bind-try").arg(&folder),
            };
            command.arg(folder);
        }
        for folder in &self.covered {
            tmpfs(&mut command, self.bytes, folder);
        }
        command.args(["--proc", "/proc", "--dev", "/dev", "--dir", "/tmp", "--chdir", "/"]);
        tmpfs(&mut command, SHARED_MEMORY_BYTES, Path::new("/dev/shm"));
        command.args(["--remount-ro", "/dev", "--setenv", "TMPDIR", "/tmp", "--setenv", "HOME", "/tmp"]);
        // The cap on processes does not bind root, who could also read the whole system.
        if os::is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        // The referee's file need not be in sight: it comes in as a descriptor, in the place of stdout.
        let referee = File::open(os::own_executable()?).context("cannot read the referee's own file")?;
        command.args(["--", "/proc/self/fd/1"]).stdout(referee).stderr(Stdio::piped());
        Ok(command)
    }
}
