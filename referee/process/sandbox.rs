//! Starts a supervisor under bubblewrap, or says why that cannot be done.
//!
//! The supervisor is process 1 in there, so it sees the program's CPU and signals as it would outside, and the
//! program cannot kill it. The root is one size-capped tmpfs, into which it unpacks the program's files.

use std::{
    fmt::Display,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::OnceLock,
    thread,
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Job, SPARE_DISK_MIB,
    files::FileList,
    os,
    view::{Mount, View, closed_folders},
};
use crate::support::{progress::say, usage::Usage};

const PROGRAM: &str = "bwrap";
const BUILD_BYTES: u64 = 2 << 30;
const SHARED_MEMORY_BYTES: u64 = 64 << 20;
/// The least that a tmpfs can hold.
const PAGE_BYTES: u64 = 4096;

/// Kernel settings that forbid user namespaces, each with the value that does so and the remedy.
const FORBIDDING: [(&str, &str, &str); 3] = [
    (
        "kernel/apparmor_restrict_unprivileged_userns",
        "1",
        "AppArmor forbids user namespaces. Root can give bwrap a profile with a `userns,` rule, or run \
         `sysctl kernel.apparmor_restrict_unprivileged_userns=0`",
    ),
    (
        "kernel/unprivileged_userns_clone",
        "0",
        "User namespaces are off. Root can run `sysctl kernel.unprivileged_userns_clone=1`",
    ),
    (
        "user/max_user_namespaces",
        "0",
        "User namespaces are off. Root can run `sysctl user.max_user_namespaces=15000`",
    ),
];

/// Has `spawn` start the command, which lacks only the supervisor's own arguments. The `private` folders do not show
/// through the system's.
pub(super) fn start(
    job: &Job,
    files: &FileList,
    private: &[PathBuf],
    spawn: impl FnOnce(&mut Command) -> Result<Child> + Send,
) -> Result<Child> {
    ensure!(cfg!(target_os = "linux"), unusable("the sandbox needs Linux."));
    let abilities = Abilities::find()?;
    let view = View::of(job, files, private);
    let mut command = command(job, files, &view, abilities)?;
    let shown =
        view.mounts.iter().filter(|(_, mount)| **mount == Mount::Show).map(|(path, _)| path.as_path());
    let closed = Vec::from_iter(shown.filter(|path| closed_folders(path).next().is_some()));
    if closed.is_empty() || !os::may_mount() {
        return spawn(&mut command);
    }
    thread::scope(|scope| {
        let opener = thread::Builder::new().spawn_scoped(scope, || {
            open_up(&closed).context("cannot show the sandbox a folder that is closed to nobody")?;
            spawn(&mut command)
        });
        opener.context("cannot start a thread")?.join().unwrap()
    })
}

fn command(job: &Job, files: &FileList, view: &View, abilities: Abilities) -> Result<Command> {
    let bytes = if job.is_build { BUILD_BYTES } else { files.room() + (SPARE_DISK_MIB << 20) };
    let mut command = Command::new(PROGRAM);
    command.current_dir("/").env_clear().envs(job.inherited_variables()).envs(view.variables.iter().cloned());
    command.args(["--unshare-all", "--unshare-user", "--as-pid-1", "--new-session", "--cap-drop", "ALL"]);
    command.args(abilities.disables_user_namespaces.then_some("--disable-userns"));
    let tmpfs = |command: &mut Command, bytes: u64, at: &Path| {
        if abilities.caps_tmpfs {
            command.args(["--size", &bytes.to_string()]);
        }
        command.arg("--tmpfs").arg(at);
    };
    tmpfs(&mut command, bytes, Path::new("/"));
    for (path, mount) in &view.mounts {
        match mount {
            Mount::Show => _ = command.arg("--ro-bind-try").args([path, path]),
            Mount::Mask => _ = command.args(["--ro-bind", "/dev/null"]).arg(path),
            Mount::Cover => tmpfs(&mut command, if view.needs_room(path) { bytes } else { PAGE_BYTES }, path),
        }
    }
    for folder in &view.folders {
        command.arg("--dir").arg(folder);
    }
    for (link, target) in &view.links {
        command.arg("--symlink").args([target, link]);
    }
    command.args(["--proc", "/proc", "--dev", "/dev", "--dir", "/tmp", "--chdir", "/"]);
    tmpfs(&mut command, SHARED_MEMORY_BYTES, Path::new("/dev/shm"));
    command.args(["--remount-ro", "/dev"]);
    // The cap on processes does not bind root, who could also read the whole system.
    if os::is_root() {
        os::start_as_nobody(&mut command);
    }
    // The referee's file need not be in sight: it comes in as a descriptor, in the place of stdout.
    let referee = File::open(os::own_executable()?).context("cannot read the referee's own file")?;
    command.args(["--", "/proc/self/fd/1"]).stdout(referee).stderr(Stdio::piped());
    Ok(command)
}

/// Root's bubblewrap runs as `nobody`, who cannot get to a Python under `/root`. So for this thread and what it
/// starts, each closed folder gives way to an open one that holds only these paths. Parents must come first.
fn open_up(paths: &[&Path]) -> io::Result<()> {
    os::take_own_mounts()?;
    let originals = paths.iter().map(File::open).collect::<io::Result<Vec<_>>>()?;
    let mut opened = Vec::new();
    for (path, original) in paths.iter().zip(originals) {
        if let Some(folder) = closed_folders(path).last() {
            os::mount_empty(folder)?;
            opened.push(folder);
        }
        if opened.iter().any(|folder| path.starts_with(folder)) {
            let is_folder = original.metadata()?.is_dir();
            fs::create_dir_all(if is_folder { path } else { path.parent().unwrap_or(path) })?;
            if !path.exists() {
                File::create_new(path)?;
            }
            os::mount_at(&original, path)?;
        }
    }
    Ok(())
}

/// The options that bubblewrap 0.6 lacks.
#[derive(Clone, Copy)]
struct Abilities {
    caps_tmpfs: bool,
    disables_user_namespaces: bool,
}

impl Abilities {
    /// Goes by its help, since distributions add options to old versions. The first call warns of what is missing.
    fn find() -> Result<Abilities> {
        static FOUND: OnceLock<Abilities> = OnceLock::new();
        if let Some(&found) = FOUND.get() {
            return Ok(found);
        }
        let help = match Command::new(PROGRAM).arg("--help").stdin(Stdio::null()).output() {
            Err(error)
                if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) =>
            {
                bail!(unusable(
                    "the sandbox needs bubblewrap, and there is no bwrap in PATH.\nInstall it, as with \
                     `sudo apt install bubblewrap`."
                ))
            }
            help => help.context("cannot run bubblewrap")?,
        };
        // One that cannot even print its help will say why when it is started in earnest.
        let has = |option| !help.status.success() || String::from_utf8_lossy(&help.stdout).contains(option);
        let found =
            Abilities { caps_tmpfs: has("--size"), disables_user_namespaces: has("--disable-userns") };
        if help.status.success() && FOUND.set(found).is_ok() {
            found.warn();
        }
        Ok(found)
    }

    fn warn(self) {
        let gaps = [
            (!self.caps_tmpfs).then_some("write files until they fill half of the machine's memory"),
            (!self.disables_user_namespaces)
                .then_some("make user namespaces of its own, which lays more of the kernel open to it"),
        ];
        let gaps: Vec<_> = gaps.into_iter().flatten().collect();
        if !gaps.is_empty() {
            say(&format!(
                "warning: with a bubblewrap older than 0.8, a sandboxed program can {}",
                gaps.join(", and ")
            ));
        }
    }
}

/// The error for a bubblewrap that ended with this complaint.
pub(super) fn refusal(complaint: &str) -> Usage {
    let is_set =
        |name, value| fs::read_to_string(format!("/proc/sys/{name}")).is_ok_and(|set| set.trim() == value);
    // AppArmor lets the namespace be made, and denies the next step.
    let is_about_namespaces =
        ["namespace", "uid map", "RTM_NEW"].iter().any(|words| complaint.contains(words))
            && !complaint.contains("temporarily unavailable");
    let remedy = FORBIDDING.iter().find(|(name, value, _)| is_set(*name, *value)).map_or(
        "It needs user namespaces, which a container or the machine's administrator may have forbidden",
        |(.., remedy)| remedy,
    );
    let remedy =
        if is_about_namespaces { remedy } else { "It must be version 0.6 or later, and able to mount /proc" };
    unusable(format!("bubblewrap cannot run here: {complaint}\n{remedy}; see docs/sandbox.md."))
}

/// The error for a sandbox that cannot be had.
pub(super) fn unusable(why: impl Display) -> Usage {
    Usage::new(format!(
        "{why}\nWith --no-sandbox, programs run with your rights, files and variables instead."
    ))
}
