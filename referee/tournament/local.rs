//! Plays games on this machine, several at once, and puts each on file as it ends.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result};

use super::{
    executor::{Executor, Watch},
    game,
    games::Finished,
    journal::Journal,
    manifest::Manifest,
    queue::{Queue, Retry},
    run::Run,
    schedule::Fixture,
};
use crate::{
    game::record::Reason,
    player::tree,
    support::{
        progress::say,
        text::{escape, escape_path},
        usage::Usage,
    },
};

/// How many finished games may wait for the disk.
const MOST_UNSAVED: usize = 64;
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

    pub(super) fn of_task(concurrency: usize, writer: &str) -> LocalExecutor {
        LocalExecutor { concurrency, writer: writer.to_owned(), doubt_crashes_for: CANCELLATION_LAG }
    }

    /// One thread's work. An error from a game is the machine's fault, so that game is never filed.
    fn play_from(
        &self,
        queue: &Queue<&Fixture>,
        manifest: &Manifest,
        called_off: &Arc<AtomicBool>,
        results: &SyncSender<Result<Finished>>,
    ) {
        while let Some(fixture @ &Fixture { id, round, seats, .. }) = queue.take() {
            let why = match game::play(manifest, fixture, called_off) {
                _ if called_off.load(Ordering::Relaxed) => return,
                Ok(record) => {
                    if record.verdict.as_ref().is_some_and(|verdict| verdict.reason == Reason::Crash) {
                        thread::sleep(self.doubt_crashes_for);
                    }
                    let _ = results.send(Ok(Finished { id, round, record }));
                    continue;
                }
                Err(why) => why,
            };
            let game = seats.map(|player| manifest.players[player].name.as_str()).join(" against ");
            match queue.put_back(fixture) {
                Retry::ByOthers(threads) => {
                    return say(&format!("warning: trying {game} again, {threads} at a time: {why:#}"));
                }
                Retry::After(pause) => {
                    say(&format!("warning: trying {game} again: {why:#}"));
                    thread::sleep(pause);
                }
                Retry::Never => {
                    let game = escape(&game);
                    let stop =
                        format!("cannot play {game}; mend that, and the same command goes on from here");
                    return drop(results.send(Err(why.context(stop))));
                }
            }
        }
    }

    /// Games that end while the disk is busy with one are saved together.
    fn file(&self, run: &mut Run, games: Receiver<Result<Finished>>, watch: &mut Watch) -> Result<()> {
        let mut journal = Journal::new(&run.games_folder(), &self.writer);
        while let Ok(first) = games.recv() {
            let mut ended = [first].into_iter().chain(games.try_iter().take(MOST_UNSAVED));
            let added = ended.try_for_each(|finished| {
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
}

impl Executor for LocalExecutor {
    fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        if let Some(logs) = &run.manifest.game.logs {
            // Made by a game, it could be taken for a player's by another game before it is marked as ours.
            tree::create_output(logs).context(Usage::new(format!("cannot write {}", escape_path(logs))))?;
        }
        let (manifest, queue) = (&run.manifest.clone(), &Queue::new(fixtures));
        let called_off = &Arc::<AtomicBool>::default();
        let (sender, receiver) = mpsc::sync_channel(MOST_UNSAVED);
        thread::scope(|scope| {
            let start = move || {
                let results = sender.clone();
                let work = move || self.play_from(queue, manifest, called_off, &results);
                thread::Builder::new().spawn_scoped(scope, work).map(drop)
            };
            queue.start_threads(self.concurrency, start).context("cannot start a thread")?;
            let filed = self.file(run, receiver, watch);
            called_off.store(true, Ordering::Relaxed);
            filed
        })
    }

    fn rounds_at_once(&self) -> u32 {
        8 * self.concurrency as u32
    }
}
