//! The bubblewrap command that a sandboxed supervisor runs under.
//!
//! The supervisor is process 1 in there, so it sees the program's CPU and signals as it would outside, and the
//! program cannot kill it. The root is one size-capped tmpfs, into which it unpacks the program's files.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use super::{
    bubblewrap::{self, Abilities},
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
    let abilities = Abilities::find()?;
    let mut command = Command::new(bubblewrap::PROGRAM);
    command.args(["--unshare-all", "--unshare-user", "--as-pid-1", "--new-session", "--cap-drop", "ALL"]);
    command.args(abilities.disables_user_namespaces.then_some("--disable-userns"));
    let tmpfs = |command: &mut Command, bytes: u64, at: &Path| {
        if abilities.caps_tmpfs {
            command.args(["--size", &bytes.to_string()]);
        }
        command.arg("--tmpfs").arg(at);
    };
    tmpfs(&mut command, bytes, Path::new("/"));

    // Nothing can be mounted on a link, so each folder goes at its real path, and the links to it are made again.
    let mut links = BTreeMap::new();
    let shown = outermost(system.0.iter().filter_map(|folder| resolve(folder, &mut links)));
    let is_shown = |path: &Path| shown.iter().any(|folder| path.starts_with(folder));
    let covered = private.iter().filter(|folder| {
        folder.canonicalize().is_ok_and(|real| {
            real.is_dir()
                && (system.shows(folder) || is_shown(&real))
                && !system.owns(folder)
                && !system.owns(&real)
        })
    });
    let covered = outermost(covered.filter_map(|folder| resolve(folder, &mut links)));
    for folder in &shown {
        command.arg("--ro-bind-try").args([folder, folder]);
    }
    for folder in &covered {
        tmpfs(&mut command, bytes, folder);
    }
    for (link, target) in links.iter().filter(|(link, _)| !is_shown(link)) {
        command.arg("--symlink").args([target, link]);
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

/// The real path of `path`. Each link on the way there is added to `links`, by its own real path.
fn resolve(path: &Path, links: &mut BTreeMap<PathBuf, PathBuf>) -> Option<PathBuf> {
    // Once this has worked, the links are known to form no circle.
    let real = path.canonicalize().ok()?;
    for step in path.components().collect::<PathBuf>().ancestors() {
        if let Ok(target) = fs::read_link(step) {
            let folder = step.parent()?.canonicalize().ok()?;
            resolve(&folder.join(&target), links);
            links.insert(folder.join(step.file_name()?), target);
        }
    }
    Some(real)
}

/// Those of the folders that lie in no other.
fn outermost(folders: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut folders: Vec<_> = folders.collect();
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
}
