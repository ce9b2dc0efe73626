//! The compilers on this machine.

use std::{
    env,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use nix::unistd::geteuid;

use crate::process::Blame;

/// A build that calls anything else and does not find it has more likely misspelt it.
const TOOLS: [&str; 16] = [
    "make", "cmake", "cc", "c++", "gcc", "g++", "clang", "clang++", "javac", "java", "jar", "rustc", "cargo",
    "python", "python3", "go",
];

/// The tool that a failed build lacked: its own `command`, or a usual one that make or a shell did not find.
pub(super) fn missing(log: &str, command: &str, blame: Blame) -> Option<String> {
    let is_named = |tool: &str| {
        [": No such file", ": not found", ": command not found", ": Command not found"]
            .iter()
            .any(|words| log.contains(&format!(": {tool}{words}")))
    };
    let never_began = blame == Blame::Dependency && log.is_empty() && !command.contains('/');
    never_began.then_some(command).or(TOOLS.into_iter().find(|tool| is_named(tool))).map(str::to_owned)
}

pub(super) struct Rust {
    pub folder: PathBuf,
    /// `PATH`, with its programs first.
    pub search_path: String,
}

/// Rustup keeps Rust under the user's home, which the sandbox hides.
pub(super) fn rust() -> Option<&'static Rust> {
    static RUST: OnceLock<Option<Rust>> = OnceLock::new();
    let find = || {
        // Not from the current folder, where a submission's `rust-toolchain.toml` could choose what runs.
        let output = Command::new("rustc").args(["--print", "sysroot"]).current_dir("/").output().ok()?;
        let folder = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
        // Root's sandbox runs as `nobody`, and would not start with a folder that this user cannot reach.
        let is_open = |folder: &Path| folder.metadata().is_ok_and(|facts| facts.mode() & 0o001 != 0);
        if geteuid().is_root() && !Path::new(folder.trim_end()).ancestors().all(is_open) {
            return None;
        }
        let search_path = format!("{}/bin:{}", folder.trim_end(), env::var("PATH").ok()?);
        Some(Rust { folder: folder.trim_end().into(), search_path })
    };
    RUST.get_or_init(find).as_ref()
}
