//! Plays games on this machine, several at once, and puts each on file as it ends.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::Duration,
};

use anyhow::Result;

use super::{
    executor::{Executor, Watch},
    game,
    games::Finished,
    journal::Journal,
    manifest::Manifest,
    run::Run,
    schedule::Fixture,
};
use crate::game::record::{Reason, Record};

/// How many finished games may wait for the disk.
const QUEUE: usize = 64;
/// Slurm ends a task by signalling each of its processes in turn, so a player may die a moment before the
/// worker does. A crash is believed only by a worker that is still alive this much later.
const CANCELLATION_LAG: Duration = Duration::from_secs(2);

pub(crate) struct LocalExecutor {
    concurrency: usize,
    writer: String,
    doubt_crashes_for: Duration,
}

impl LocalExecutor {
    pub(crate) fn new(concurrency: usize) -> LocalExecutor {
        LocalExecutor { concurrency, writer: "local".to_owned(), doubt_crashes_for: Duration::ZERO }
    }

    pub(crate) fn of_task(concurrency: usize, writer: &str) -> LocalExecutor {
        LocalExecutor { concurrency, writer: writer.to_owned(), doubt_crashes_for: CANCELLATION_LAG }
    }

    /// Games that end while the disk is busy with one are saved together.
    fn file(&self, run: &mut Run, games: Receiver<Result<Finished>>, watch: &mut Watch) -> Result<()> {
        let mut journal = Journal::new(&run.games_folder(), &self.writer);
        while let Ok(first) = games.recv() {
            let added = [first].into_iter().chain(games.try_iter().take(QUEUE)).try_for_each(|finished| {
                let finished = finished?;
                run.games.add(&finished)?;
                journal.add(&finished)
            });
            journal.save().and(added)?;
            if watch(run).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn play_one(
        &self,
        manifest: &Manifest,
        fixture: &Fixture,
        called_off: &Arc<AtomicBool>,
    ) -> Result<Record> {
        let record = game::play(manifest, fixture, called_off)?;
        if record.verdict.as_ref().is_some_and(|verdict| verdict.reason == Reason::Crash) {
            thread::sleep(self.doubt_crashes_for);
        }
        Ok(record)
    }
}

impl Executor for LocalExecutor {
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        let manifest = run.manifest.clone();
        let (next, called_off) = (AtomicUsize::new(0), Arc::<AtomicBool>::default());
        let (sender, receiver) = mpsc::sync_channel(QUEUE);
        let play_on = |sender: SyncSender<Result<Finished>>| {
            while !called_off.load(Ordering::Relaxed)
                && let Some(fixture @ &Fixture { id, round, .. }) =
                    fixtures.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let outcome = self.play_one(&manifest, fixture, &called_off);
                let _ = sender.send(outcome.map(|record| Finished { id, round, record }));
            }
        };
        thread::scope(|scope| {
            for sender in vec![sender; self.concurrency.min(fixtures.len())] {
                scope.spawn(|| play_on(sender));
            }
            let filed = self.file(run, receiver, watch);
            called_off.store(true, Ordering::Relaxed);
            filed
        })
    }

    fn rounds_at_once(&self) -> u32 {
        8 * self.concurrency as u32
    }
}
