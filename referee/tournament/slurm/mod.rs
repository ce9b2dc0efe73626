//! Plays games as Slurm job arrays over a shared folder.

mod batch;
mod commands;
mod executor;
mod task;

pub(crate) use self::{
    executor::{SlurmExecutor, wait_for_earlier_job},
    task::play_share,
};
