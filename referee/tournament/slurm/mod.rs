//! Plays games as Slurm job arrays over a shared folder.

mod batch;
mod commands;
mod executor;
mod task;

pub(crate) use self::{batch::wait_for_earlier_job, executor::SlurmExecutor, task::play_share};
