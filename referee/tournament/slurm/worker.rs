//! One task of a job array.

use std::{fs, ops::ControlFlow, path::PathBuf};

use anyhow::{Context, Result, ensure};

use super::{batch_folder, share_file};
use crate::{
    support::usage::Usage,
    tournament::{
        games::Games,
        local::Machine,
        run::{Run, read_manifest},
        schedule::Fixture,
    },
};

#[derive(clap::Args)]
pub(crate) struct Args {
    run: PathBuf,
    batch: String,
    task: usize,
    #[arg(long)]
    concurrency: std::num::NonZeroUsize,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let share = share_file(&batch_folder(&args.run, &args.batch), args.task);
    let unshared =
        || Usage::new(format!("cannot read {}; is the folder shared with this node?", share.display()));
    let mut fixtures: Vec<Fixture> = serde_json::from_slice(&fs::read(&share).with_context(unshared)?)?;
    let manifest = read_manifest(&args.run)?.with_context(unshared)?;
    let fits = |fixture: &Fixture| {
        fixture.round >= 1 && fixture.seats.iter().all(|&seat| seat < manifest.players.len())
    };
    ensure!(fixtures.iter().all(fits), Usage::new(format!("{} is of another tournament", share.display())));

    // A task that Slurm has requeued finds the games of its first life.
    let writer = format!("{}-task-{}.", args.batch, args.task);
    let mut run = Run { folder: args.run, manifest, games: Games::default() };
    run.read_games(&writer)?;
    fixtures.retain(|fixture| run.games.get(fixture.id).is_none());
    let machine = Machine::of_task(args.concurrency.get(), writer.trim_end_matches('.'));
    machine.play(&mut run, &fixtures, &mut |_| ControlFlow::Continue(()))
}
