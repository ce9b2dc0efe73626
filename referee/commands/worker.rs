//! `referee worker`: one task of a Slurm job array.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::Result;

use crate::tournament::slurm;

#[derive(clap::Args)]
pub(crate) struct Args {
    run: PathBuf,
    batch: String,
    task: usize,
    #[arg(long)]
    concurrency: NonZeroUsize,
}

pub(crate) fn run(args: Args) -> Result<()> {
    slurm::play_share(&args.run, &args.batch, args.task, args.concurrency.get())
}
