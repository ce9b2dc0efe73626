//! Where a job array's files lie in the run's folder.

use std::path::{Path, PathBuf};

pub(super) fn batch_folder(run_folder: &Path, batch: &str) -> PathBuf {
    run_folder.join("slurm").join(batch)
}

pub(super) fn share_file(batch_folder: &Path, task: usize) -> PathBuf {
    batch_folder.join(format!("task-{task}.json"))
}
