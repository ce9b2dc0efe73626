//! The copy in which an entry is built, step by step, with one log and one time limit.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::Result;
use walkdir::WalkDir;

use super::{diagnosis, recipe::joined};
use crate::{
    player::Status,
    process::{Blame, BuildFailure, BuildJob},
    session::Options,
};

const MOST_LOG_BYTES: usize = 256 << 10;
const MOST_FILES: usize = 100_000;

pub(super) struct BuildFolder<'a> {
    /// Its real path.
    pub path: PathBuf,
    pub log: String,
    /// What the last step wrote.
    pub output: String,
    game: &'a Options,
    time_limit: Duration,
    time_used: Duration,
    is_out_of_time: bool,
}

/// The regular files in a folder at one moment, with their times.
pub(super) struct Snapshot(HashMap<PathBuf, SystemTime>);

impl<'a> BuildFolder<'a> {
    pub(super) fn new(path: &Path, game: &'a Options, time_limit: Duration) -> Result<BuildFolder<'a>> {
        let (log, output, time_used, is_out_of_time) = Default::default();
        Ok(BuildFolder {
            path: path.canonicalize()?,
            log,
            output,
            game,
            time_limit,
            time_used,
            is_out_of_time,
        })
    }

    /// Runs one step. It is `Failed` unless the fault may be ours. An error is the machine's.
    pub(super) fn run(&mut self, argv: &[String]) -> Result<Status> {
        if let Some(status) = self.out_of_time() {
            return Ok(status);
        }
        let (sandboxed, time_limit) = (self.game.sandbox, self.time_limit.saturating_sub(self.time_used));
        let job = BuildJob {
            argv,
            env: &[],
            folder: &self.path,
            time_limit,
            sandboxed,
            settings: &self.game.process,
        };
        let done = job.run()?;
        self.time_used += done.time;
        self.is_out_of_time = matches!(done.failure, Some(BuildFailure::TimeLimit(_)));
        self.output = done.log.replace(&format!("{}/", self.path.display()), "");
        self.output = self.output.replace(&*self.path.to_string_lossy(), ".");
        if self.log.len() < MOST_LOG_BYTES {
            self.log += &format!("$ {}\n{}", joined(argv), self.output);
        }
        let Some(failure) = done.failure else { return Ok(Status::Ready) };
        let reason = format!("was not built: the build {failure}{}", diagnosis::first_error(&self.output));
        let never_began = failure.blame() == Blame::Dependency && self.output.is_empty();
        Ok(match self.out_of_time() {
            Some(status) => status,
            None if never_began && !argv[0].contains('/') => {
                diagnosis::lacks(&argv[0], "was not built", sandboxed)
            }
            None if never_began => Status::held(reason, diagnosis::INSTALL),
            None => diagnosis::ours(&reason, &self.output, sandboxed).unwrap_or(Status::failed(reason)),
        })
    }

    /// The limit is ours, so to pass it is no proof of a fault.
    pub(super) fn out_of_time(&self) -> Option<Status> {
        let seconds = self.time_limit.as_secs_f64();
        let reason = format!("was not built: the build was stopped at the time limit of {seconds} s");
        let remedy = format!("Raise --build-time. {}", diagnosis::SET_MARK);
        self.is_out_of_time.then(|| Status::held(reason, remedy))
    }

    /// Links are not followed, since a build may have pointed them anywhere.
    pub(super) fn snapshot(&self) -> Snapshot {
        let found = WalkDir::new(&self.path).into_iter().take(MOST_FILES).flatten();
        let files = found.filter(|found| found.file_type().is_file()).filter_map(|file| {
            Some((
                file.path().strip_prefix(&self.path).ok()?.to_owned(),
                file.metadata().ok()?.modified().ok()?,
            ))
        });
        Snapshot(files.collect())
    }

    /// The regular files that were written after `before`, the shallowest first.
    pub(super) fn made_since(&self, before: &Snapshot) -> Vec<PathBuf> {
        let made = self.snapshot().0.into_iter().filter(|(path, time)| before.0.get(path) != Some(time));
        let mut made = Vec::from_iter(made.map(|(path, _)| path));
        made.sort_by_cached_key(|path| (path.iter().count(), path.clone()));
        made
    }
}

/// The status of a build that we worked out from several files, and so may have got wrong.
pub(super) fn guessed(status: Status) -> Status {
    let remedy = "It has no build file that made a program, so the build was a guess. If the error is the student's, \
                  set the mark; otherwise give the right build.\nmark = 0\n# build = \"COMMAND\"";
    if let Status::Failed { reason } = status { Status::held(reason, remedy) } else { status }
}
