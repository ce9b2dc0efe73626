//! One task of a job array.

use std::{fs, ops::ControlFlow, path::Path};

use anyhow::{Context, Result, ensure};

use super::batch::Batch;
use crate::{
    support::usage::Usage,
    tournament::{
        director::Executor,
        games::Games,
        local::LocalExecutor,
        run::{Run, read_manifest},
        schedule::Fixture,
    },
};

pub(crate) fn play_share(folder: &Path, batch: &str, task: usize, concurrency: usize) -> Result<()> {
    let share = Batch::new(folder, batch).share_file(task);
    let unshared =
        || Usage::new(format!("cannot read {}; is the folder shared with this node?", share.display()));
    let mut fixtures: Vec<Fixture> = serde_json::from_slice(&fs::read(&share).with_context(unshared)?)?;
    let manifest = read_manifest(folder)?.with_context(unshared)?;
    let fits = |fixture: &Fixture| manifest.fits(fixture.seats, fixture.round);
    ensure!(fixtures.iter().all(fits), Usage::new(format!("{} is of another tournament", share.display())));

    // A task that Slurm has requeued finds the games of its first life.
    let writer = format!("{batch}-task-{task}.");
    let mut run = Run { folder: folder.to_owned(), manifest, games: Games::default() };
    run.read_games(&writer)?;
    fixtures.retain(|fixture| run.games.get(fixture.id).is_none());
    let executor = LocalExecutor::of_task(concurrency, writer.trim_end_matches('.'));
    executor.play(&mut run, &fixtures, &mut |_| ControlFlow::Continue(()))
}
