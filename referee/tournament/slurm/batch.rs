//! One job array, and its files in the run's folder.
//!
//! The job outlives this process. Its name is on file before it is submitted, so whoever comes next finds it and
//! waits for it, and no game is handed out twice.

use std::{
    fs, io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::commands::Job;
use crate::support::{files::replace_file, progress::say};

/// How long the controller may be out of reach.
const LONGEST_OUTAGE: Duration = Duration::from_secs(600);
/// Parts of Slurm's reasons for a wait that no other job's end will cut short.
const DEAD_ENDS: [&str; 7] = [
    "PartitionTimeLimit",
    "PartitionNodeLimit",
    "PartitionConfig",
    "PerJob",
    "NeverSatisfied",
    "BadCon",
    "Invalid",
];

pub(super) struct Batch {
    pub name: String,
    pub folder: PathBuf,
}

impl Batch {
    pub(super) fn new(run_folder: &Path, name: &str) -> Batch {
        Batch { name: name.to_owned(), folder: run_folder.join("slurm").join(name) }
    }

    pub(super) fn share_file(&self, task: usize) -> PathBuf {
        self.folder.join(format!("task-{task}.json"))
    }

    /// The copy that the tasks run.
    pub(super) fn referee(&self) -> PathBuf {
        self.folder.join("referee")
    }

    fn active_file(&self) -> PathBuf {
        self.folder.with_file_name("active")
    }

    pub(super) fn mark_active(&self) -> Result<()> {
        replace_file(&self.active_file(), self.name.as_bytes())
    }

    pub(super) fn note_cluster(&self, cluster: &str) -> Result<()> {
        replace_file(&self.folder.join("cluster"), cluster.as_bytes())
    }

    pub(super) fn job(&self) -> Job {
        Job {
            name: format!("kalah-{}", self.name),
            cluster: fs::read_to_string(self.folder.join("cluster")).ok(),
        }
    }

    /// Calls `look` now and then, and once more after the job has ended.
    pub(super) fn wait(&self, mut look: impl FnMut() -> Result<()>) -> Result<()> {
        let (job, mut told) = (self.job(), Vec::new());
        let (started, mut last_answer) = (Instant::now(), Instant::now());
        loop {
            let queued = job.reasons_to_wait();
            look()?;
            match queued {
                Ok(None) => break,
                Ok(Some(reasons)) => {
                    last_answer = Instant::now();
                    for reason in reasons {
                        if !told.contains(&reason) {
                            explain_wait(&job, &reason);
                            told.push(reason);
                        }
                    }
                }
                Err(error) if last_answer.elapsed() > LONGEST_OUTAGE => return Err(error),
                Err(_) => {}
            }
            // A short job is seen to end soon, and a long one spares the controller.
            thread::sleep((started.elapsed() / 10).clamp(Duration::from_secs(1), Duration::from_secs(60)));
        }
        let _ = fs::remove_file(self.referee());
        let active = self.active_file();
        fs::remove_file(&active).with_context(|| format!("cannot remove {}", active.display()))
    }

    /// Why the first task gave up, if its log says.
    pub(super) fn last_words(&self) -> Option<String> {
        let log = fs::read(self.folder.join("task-0.log")).ok()?;
        Some(String::from_utf8_lossy(&log).trim().lines().last()?.to_owned())
    }
}

fn explain_wait(job: &Job, reason: &str) {
    say(&format!("Slurm job {} is waiting: {reason}.", job.name));
    if DEAD_ENDS.iter().any(|part| reason.contains(part)) {
        let scancel = job.arguments().join(" ");
        say(&format!(
            "It cannot start as it is. End this command, run `scancel {scancel}`, and ask for less."
        ));
    }
}

/// Waits for the job that an earlier process left running, if there is one.
pub(crate) fn wait_for_earlier_job(run_folder: &Path) -> Result<()> {
    let active = Batch::new(run_folder, "any").active_file();
    let batch = match fs::read_to_string(&active) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => {
            Batch::new(run_folder, read.with_context(|| format!("cannot read {}", active.display()))?.trim())
        }
    };
    let job = batch.job();
    let unknown =
        || format!("Slurm job {} may still be playing; if it is not, remove {}", job.name, active.display());
    if job.reasons_to_wait().with_context(unknown)?.is_some() {
        say(&format!("Waiting for the Slurm job {}, which an earlier command submitted.", job.name));
    }
    batch.wait(|| Ok(()))
}
