//! Builds submissions, each in a copy.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use anyhow::{Context, Result};

use super::tree;
use crate::{
    process::run_build,
    support::{files::replace_file, progress::Progress, text, usage::Usage, work_queue::share_out},
};

const LOG_LINES_SHOWN: usize = 6;

pub(crate) fn words(command: &str) -> Result<Vec<String>> {
    shlex::split(command).context(Usage::new(format!("a quote is left open in {command:?}")))
}

pub(crate) struct Builder<'a> {
    pub run_folder: &'a Path,
    pub seconds: f64,
    pub sandbox: bool,
    pub threads: usize,
    /// Whether a build that failed before is tried again.
    pub retry: bool,
}

pub(crate) fn builds_folder(run_folder: &Path) -> PathBuf {
    run_folder.join("builds")
}

impl Builder<'_> {
    /// Takes each folder and its command by fingerprint, and gives why each build failed, if it did.
    pub(crate) fn build_all(
        &self,
        jobs: HashMap<&str, (&Path, &[String])>,
    ) -> Result<HashMap<String, Option<String>>> {
        let jobs = Vec::from_iter(jobs);
        let failures = Mutex::new(HashMap::new());
        let progress = (jobs.len() > 1).then(|| Progress::new(jobs.len() as u64, "builds"));
        share_out(&jobs, self.threads, |share| {
            for (fingerprint, (source, command)) in share {
                let failure =
                    self.build(source, command, &builds_folder(self.run_folder).join(fingerprint))?;
                let mut failures = failures.lock().unwrap();
                failures.insert(fingerprint.to_string(), failure);
                progress.iter().for_each(|progress| progress.set(failures.len() as u64));
            }
            Ok(())
        })?;
        Ok(failures.into_inner()?)
    }

    fn build(&self, source: &Path, command: &[String], copy: &Path) -> Result<Option<String>> {
        // This file is written last, so a build that was cut short is made anew.
        let (outcome, log) = (copy.with_extension("json"), copy.with_extension("log"));
        match fs::read(&outcome).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
            Some(Some(failure)) if !self.retry => return Ok(Some(failure)),
            Some(None) if copy.is_dir() => return Ok(None),
            _ => drop(fs::remove_file(&outcome)),
        }
        tree::copy(source, copy)?;
        // A program or object file that came with the source may be another machine's, or have another
        // `#define`; -B has make pay it no heed.
        let command = [&["env".to_owned(), "MAKEFLAGS=B".to_owned()], command].concat();
        let build = run_build(&command, copy, Duration::from_secs_f64(self.seconds), self.sandbox)?;
        replace_file(&log, build.log.as_bytes())?;
        let failure = build.failure.map(|why| {
            let lines: Vec<&str> = build.log.lines().collect();
            let last = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].iter();
            let last: String =
                last.map(|line| format!("\n  {}", text::escape(&text::shorten(line, 120)))).collect();
            let log = log.strip_prefix(self.run_folder).unwrap_or(&log).display();
            format!("was not built: the build {why} (see {log}){last}")
        });
        replace_file(&outcome, &serde_json::to_vec(&failure)?)?;
        Ok(failure)
    }
}
