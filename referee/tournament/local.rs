//! Plays games on this machine, several at once, and puts each on file as it ends.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use kalah::support::work_queue::share_out;

use super::{
    director::{Executor, Watch},
    games::Finished,
    journal::Journal,
    manifest::Manifest,
    run::Run,
    schedule::Fixture,
};
use crate::{
    game::{
        Game, Options,
        record::{Reason, Record},
    },
    player::tree,
    support::{
        progress::say,
        text::{escape, escape_path},
        usage::Usage,
    },
};

/// How many finished games may wait for the disk.
const MOST_UNSAVED: usize = 64;
/// Between the tries of a game that fails by itself.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];
/// Slurm ends a task by signalling each of its processes in turn, so a player may die a moment before the
/// worker does. A crash is believed only by a worker that is still alive this much later.
const CANCELLATION_LAG: Duration = Duration::from_secs(2);

pub(crate) struct LocalExecutor {
    concurrency: usize,
    writer: String,
    doubt_crashes_for: Duration,
    deadline: Option<Instant>,
}

impl LocalExecutor {
    pub(crate) fn new(concurrency: usize) -> LocalExecutor {
        LocalExecutor {
            concurrency,
            writer: "local".to_owned(),
            doubt_crashes_for: Duration::ZERO,
            deadline: None,
        }
    }

    pub(super) fn of_task(concurrency: usize, writer: &str) -> LocalExecutor {
        LocalExecutor {
            writer: writer.to_owned(),
            doubt_crashes_for: CANCELLATION_LAG,
            ..LocalExecutor::new(concurrency)
        }
    }

    /// Calls off the games that have not ended by then.
    pub(crate) fn until(self, deadline: Option<Instant>) -> LocalExecutor {
        LocalExecutor { deadline, ..self }
    }

    /// An error from a game is the machine's fault, so that game is never filed. The usual cause is a shortage of
    /// processes, memory or disk, so it is tried again with fewer games at once, and then after pauses.
    fn play_all(
        &self,
        manifest: &Manifest,
        fixtures: &[Fixture],
        called_off: &Arc<AtomicBool>,
        results: &SyncSender<Result<Finished>>,
    ) -> Result<()> {
        let mut left = Vec::from_iter(fixtures.iter().map(Some));
        let (mut threads, mut failures) = (self.concurrency.min(left.len()), HashMap::new());
        loop {
            let spoiled = AtomicUsize::new(0);
            let outcome = share_out(&mut left, threads, |share| {
                for place in share.take_while(|_| !called_off.load(Ordering::Relaxed)) {
                    let Some(fixture) = *place else { continue };
                    self.play_one(manifest, fixture, called_off, results).map_err(|why| {
                        spoiled.fetch_add(1, Ordering::Relaxed);
                        (fixture, why)
                    })?;
                    *place = None;
                }
                Ok(())
            });
            let Err((fixture, why)) = outcome else { return Ok(()) };
            let game = escape(&fixture.seats.map(|player| &*manifest.players[player].name).join(" against "));
            if threads > 1 {
                threads = threads.saturating_sub(spoiled.into_inner()).max(1);
                say(&format!("warning: trying {game} again, {threads} at a time: {why:#}"));
                continue;
            }
            let Some(&pause) = failures.entry(fixture.id).or_insert_with(|| PAUSES.iter()).next() else {
                return Err(why.context(format!(
                    "cannot play {game}; mend that, and the same command goes on from here"
                )));
            };
            say(&format!("warning: trying {game} again: {why:#}"));
            thread::sleep(pause);
        }
    }

    fn play_one(
        &self,
        manifest: &Manifest,
        fixture: &Fixture,
        called_off: &Arc<AtomicBool>,
        results: &SyncSender<Result<Finished>>,
    ) -> Result<()> {
        let record = play(manifest, fixture, called_off);
        if !called_off.load(Ordering::Relaxed) {
            let record = record?;
            if record.verdict.as_ref().is_some_and(|verdict| verdict.reason == Reason::Crash) {
                thread::sleep(self.doubt_crashes_for);
            }
            let _ = results.send(Ok(Finished { id: fixture.id, round: fixture.round, record }));
        }
        Ok(())
    }

    /// Games that end while the disk is busy with one are saved together.
    fn file(&self, run: &mut Run, games: Receiver<Result<Finished>>, watch: &mut Watch) -> Result<()> {
        let mut journal = Journal::new(&run.games_folder(), &self.writer);
        let time_left =
            || self.deadline.map_or(Some(Duration::MAX), |end| end.checked_duration_since(Instant::now()));
        while let Some(first) = time_left().and_then(|left| games.recv_timeout(left).ok()) {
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
        let (manifest, called_off) = (&run.manifest.clone(), &Arc::<AtomicBool>::default());
        let (results, receiver) = mpsc::sync_channel(MOST_UNSAVED);
        let work = move || {
            if let Err(why) = self.play_all(manifest, fixtures, called_off, &results) {
                let _ = results.send(Err(why));
            }
        };
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, work).context("cannot start a thread")?;
            let filed = self.file(run, receiver, watch);
            called_off.store(true, Ordering::Relaxed);
            filed
        })
    }

    fn rounds_at_once(&self) -> u32 {
        8 * self.concurrency as u32
    }
}

/// The record has no verdict if the game was called off.
fn play(manifest: &Manifest, fixture: &Fixture, called_off: &Arc<AtomicBool>) -> Result<Record> {
    let players = fixture.seats.map(|player| &manifest.players[player]);
    let log_folder = format!("{}-{}-{}", players[0].file_name(), players[1].file_name(), fixture.id);
    let options = Options {
        position: manifest.opening(fixture).or(manifest.game.position),
        seed: manifest.seed_of(fixture),
        logs: manifest.game.logs.as_ref().map(|logs| logs.join(log_folder)),
        ..manifest.game.clone()
    };
    for player in players.iter().filter(|player| player.status.is_ready()) {
        // It could start when the run began, so this is no fault of its author's.
        player
            .ensure_startable()
            .map_err(|why| anyhow!("{} is out of reach: {why}", escape(&player.name)))?;
    }
    let ensure_unchanged = || players.iter().try_for_each(|player| player.ensure_unchanged());
    ensure_unchanged()?;
    let record =
        Game::new(&options, players.map(|player| Arc::new(player.clone())))?.play_out(called_off, |_| {})?;
    ensure_unchanged().map(|()| record)
}
