//! The right to play in a folder.

use std::{
    fs::{File, TryLockError},
    path::Path,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};

use super::run::read_manifest;
use crate::{
    player::tree::{self, LOCK, MANIFEST},
    support::{progress::say, text::escape_path, usage::Usage},
};

/// All that a run may replace in its folder, besides the manifest.
const OUTPUTS: [&str; 16] = [
    "builds",
    "checks",
    "feedback",
    "report.html",
    "standings.csv",
    "standings-excel.csv",
    "canvas.csv",
    "moodle.csv",
    "gradescope.csv",
    "blackboard.csv",
    "brightspace.csv",
    "gradebook.json",
    "public.html",
    "tune.csv",
    "tune-excel.csv",
    "tune.svg",
];

/// The kernel takes it back however the process ends.
pub(crate) struct Lock {
    _held: File,
}

impl Lock {
    /// Makes `folder` a run's, unless that would replace someone else's files.
    pub(crate) fn take(folder: &Path) -> Result<Lock> {
        let (has, shown) = (|name: &&str| folder.join(name).symlink_metadata().is_ok(), escape_path(folder));
        if !has(&LOCK)
            && read_manifest(folder)?.is_none()
            && let Some(name) = [MANIFEST].into_iter().chain(OUTPUTS).find(has)
        {
            bail!(Usage::new(format!(
                "{shown} already has a {name} that is not a run's; choose another --out"
            )));
        }
        let open = || File::options().append(true).create(true).open(folder.join(LOCK));
        let unwritable = Usage::new(format!("cannot write to {shown}"));
        let file = tree::create_output(folder).and_then(|()| open()).context(unwritable)?;
        // A process that was just killed, or a child that it had only half started, may hold on for a moment.
        for _ in 0..40 {
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    thread::sleep(Duration::from_millis(25));
                    continue;
                }
                // NFS without its lock service and Lustre without `flock` have no locks to give.
                Err(TryLockError::Error(why)) => {
                    say(&format!("warning: cannot lock {shown} ({why}); let no other referee play in it"));
                }
            }
            return Ok(Lock { _held: file });
        }
        bail!(Usage::new(format!("another referee is playing in {shown}")))
    }
}
