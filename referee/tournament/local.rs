//! Plays games on this machine, several at once, and puts each on file as it ends.

use std::{
    fs,
    sync::{
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::Duration,
};

use anyhow::{Result, anyhow};

use super::{
    bout, director::Watch, games::Finished, journal::Journal, manifest::Manifest, run::Run, schedule::Fixture,
};
use crate::{
    game::Options,
    record::{Reason, Record},
};

const MOST_BY_DEFAULT: usize = 8;
/// How many finished games may wait for the disk.
const QUEUE: usize = 64;
/// Slurm ends a task by signalling each of its processes in turn, so a player may die a moment before the
/// worker does. A crash is believed only by a worker that is still alive this much later.
const CANCELLATION_LAG: Duration = Duration::from_secs(2);

pub struct Machine {
    pub concurrency: usize,
    writer: String,
    doubt_crashes_for: Duration,
}

/// The option of that name, which several commands share.
#[derive(clap::Args)]
pub struct Concurrency {
    /// How many games to play at once [default: what cores and free memory allow, at most 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    pub concurrency: Option<u16>,
}

impl Concurrency {
    /// By default there is a core for each game, and room for both its players to use all their memory.
    pub fn here(&self, game: &Options) -> usize {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let room = free_mib().map_or(cores, |free| (free / (2 * game.memory).max(1)) as usize);
        self.concurrency.map_or(cores.min(room).clamp(1, MOST_BY_DEFAULT), usize::from)
    }
}

fn free_mib() -> Option<u64> {
    let number = |path: &str, after: &str| -> Option<u64> {
        fs::read_to_string(path).ok()?.split_once(after)?.1.split_whitespace().next()?.parse().ok()
    };
    let machine = number("/proc/meminfo", "MemAvailable:").map(|kib| kib >> 10);
    let container = number("/sys/fs/cgroup/memory.max", "").map(|bytes| bytes >> 20);
    machine.into_iter().chain(container).min()
}

impl Machine {
    pub fn new(concurrency: usize) -> Machine {
        Machine { concurrency, writer: "local".to_owned(), doubt_crashes_for: Duration::ZERO }
    }

    pub fn of_task(concurrency: usize, writer: &str) -> Machine {
        Machine { concurrency, writer: writer.to_owned(), doubt_crashes_for: CANCELLATION_LAG }
    }

    pub fn play(&self, run: &mut Run, fixtures: &[Fixture], watch: &mut Watch) -> Result<()> {
        let manifest = run.manifest.clone();
        let (next, called_off) = (AtomicUsize::new(0), AtomicBool::new(false));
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

    /// Games that end while the disk is busy with one are saved together.
    fn file(&self, run: &mut Run, games: Receiver<Result<Finished>>, watch: &mut Watch) -> Result<()> {
        let mut journal = Journal::new(&run.games_folder(), &self.writer);
        while let Ok(first) = games.recv() {
            let added = [first].into_iter().chain(games.try_iter().take(QUEUE)).try_for_each(|finished| {
                let finished = finished?;
                run.games.add(&finished);
                journal.add(&finished)
            });
            journal.save().and(added)?;
            if watch(run).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn play_one(&self, manifest: &Manifest, fixture: &Fixture, called_off: &AtomicBool) -> Result<Record> {
        let record = bout::play(manifest, fixture, called_off)?;
        if record.verdict.as_ref().is_some_and(|verdict| verdict.reason == Reason::Crash) {
            thread::sleep(self.doubt_crashes_for);
        }
        Ok(record)
    }
}

/// Runs `work` on that many threads at once, and returns the first error.
pub fn on_threads(threads: usize, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
    thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|_| scope.spawn(&work)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| anyhow!("a thread panicked"))?)
    })
}
