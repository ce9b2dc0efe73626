//! What the installed bubblewrap can do, and what to do when it cannot run.

use std::{
    fs, io,
    process::{Command, Stdio},
    sync::OnceLock,
};

use anyhow::{Context, Result, bail};

use crate::support::{progress::say, usage::Usage};

pub(super) const PROGRAM: &str = "bwrap";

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

/// The options that bubblewrap 0.6 lacks.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub caps_tmpfs: bool,
    pub disables_user_namespaces: bool,
}

impl Abilities {
    /// Goes by its help, since distributions add options to old versions. The first call warns of what is missing.
    pub(super) fn find() -> Result<Abilities> {
        static FOUND: OnceLock<Abilities> = OnceLock::new();
        if let Some(&found) = FOUND.get() {
            return Ok(found);
        }
        let help = match Command::new(PROGRAM).arg("--help").stdin(Stdio::null()).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!(Usage::new("--sandbox needs bubblewrap, and there is no bwrap in PATH"))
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
        if is_about_namespaces { format!("\n{remedy}; see docs/sandbox.md.") } else { String::new() };
    Usage::new(format!("bubblewrap cannot run here: {complaint}{remedy}"))
}
