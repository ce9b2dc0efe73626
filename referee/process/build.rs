//! Runs a build under the same supervision as any program.

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};

use super::{
    error::Blame,
    files::{self, FileList},
    job::{Job, Limits, Workspace},
    link::{Link, State},
    settings::Settings,
    status::{Breach, Ending},
};
use crate::support::{text, usage::Usage};

const LOG_BYTES: u64 = 48 << 10;
const MEMORY_MIB: u64 = 4096;

pub(crate) struct BuildJob<'a> {
    pub argv: &'a [String],
    pub env: &'a [(&'a str, &'a str)],
    pub folder: &'a Path,
    /// By the wall clock.
    pub time_limit: Duration,
    pub sandboxed: bool,
    pub settings: &'a Settings,
}

pub(crate) struct Build {
    pub failure: Option<BuildFailure>,
    /// The start and the end of its stdout and stderr, not escaped.
    pub log: String,
}

/// It reads as words that follow "the build".
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildFailure {
    #[error("cannot start: {0:#}")]
    CannotStart(anyhow::Error),
    #[error("{0}")]
    Ended(Ending),
    #[error(transparent)]
    Breach(Breach),
    #[error("was stopped at the time limit of {} s", .0.as_secs_f64())]
    TimeLimit(Duration),
    #[error("lost its supervisor to a kill")]
    SupervisorKilled,
    #[error("left more files, or longer paths, than a copy can hold")]
    LeftTooMuch,
}

impl BuildFailure {
    /// Never the machine, whose faults are errors.
    pub(crate) fn blame(&self) -> Blame {
        match self {
            BuildFailure::CannotStart(error) => Blame::of(error),
            BuildFailure::Ended(ending) if ending.is_not_found() => Blame::Dependency,
            _ => Blame::Program,
        }
    }
}

impl BuildJob<'_> {
    /// Leaves what was built in the folder. An error is the machine's fault.
    pub(crate) fn run(&self) -> Result<Build> {
        let folder = self.folder.canonicalize();
        let folder = folder.with_context(|| format!("cannot build in {}", text::escape_path(self.folder)))?;
        let mut log = tempfile::tempfile().context("cannot make a file for a build's log")?;
        let failure = match self.launch(&folder, &log) {
            Ok(link) => self.see_through(link, &folder)?,
            Err(error) if Blame::of(&error) == Blame::Machine => return Err(error),
            Err(error) => Some(BuildFailure::CannotStart(error)),
        };
        let mut bytes = Vec::new();
        log.rewind().and_then(|()| log.read_to_end(&mut bytes)).context("cannot read a build's log")?;
        Ok(Build { failure, log: String::from_utf8_lossy(&bytes).into_owned() })
    }

    fn launch(&self, folder: &Path, log: &File) -> Result<Link> {
        let job = Job {
            argv: self.argv.to_vec(),
            folder: Some(folder.to_owned()),
            env: self.env.iter().map(|&(name, value)| (name.into(), Some(value.into()))).collect(),
            workspace: if self.sandboxed { Workspace::Sandbox } else { Workspace::InPlace },
            limits: Limits { cpu: None, memory_mib: MEMORY_MIB },
            is_build: true,
            port_variable: None,
            log_bytes: LOG_BYTES,
            settings: self.settings.clone(),
        };
        let files = FileList::default();
        let files = if self.sandboxed { files.with(folder, |_, _| false)? } else { files };
        Ok(Link::launch(&job, Some(log), &files, &[folder.to_owned()])?.0)
    }

    fn see_through(&self, mut link: Link, folder: &Path) -> Result<Option<BuildFailure>> {
        let began = Instant::now();
        while link.ending.is_none() && link.breach.is_none() && link.state != State::Lost {
            let Some(left) = self.time_limit.checked_sub(began.elapsed()) else { break };
            link.listen(left)?;
        }
        if link.ending == Some(Ending::Status(0)) {
            link.dismiss(Duration::ZERO);
            link.finish()?;
        } else {
            link.rule_out_machine().context("a build was spoiled")?;
        }
        Ok(Some(match (link.breach, link.ending) {
            (Some(breach), _) => BuildFailure::Breach(breach),
            _ if link.state == State::Lost => BuildFailure::SupervisorKilled,
            (None, None) => BuildFailure::TimeLimit(self.time_limit),
            (None, Some(Ending::Status(0))) if !self.sandboxed || bring_back(&link, folder)? => {
                return Ok(None);
            }
            (None, Some(Ending::Status(0))) => BuildFailure::LeftTooMuch,
            (None, Some(ending)) => BuildFailure::Ended(ending),
        }))
    }
}

/// Replaces `folder` by the sandbox's copy, and says whether that could be listed.
fn bring_back(link: &Link, folder: &Path) -> Result<bool> {
    let receive = || {
        let (is_listed, _) = link.channel().receive()?;
        if is_listed {
            files::remove_folder(folder)?;
            files::receive(link.channel(), Path::new("/"), folder)?;
        }
        io::Result::Ok(is_listed)
    };
    receive().with_context(|| format!("cannot bring a build back to {}", text::escape_path(folder)))
}

impl Settings {
    /// Fails, with the reason and exit status 2, unless programs can run in the sandbox on this machine.
    pub(crate) fn check_sandbox(&self) -> Result<()> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let argv = ["/bin/sh", "-c", ":"].map(String::from);
        let time_limit = Duration::from_secs(60);
        let shell = BuildJob {
            argv: &argv,
            env: &[],
            folder: folder.path(),
            time_limit,
            sandboxed: true,
            settings: self,
        };
        match shell.run()?.failure {
            Some(why) => bail!(Usage::new(format!("the sandbox does not work here: a shell in it {why}"))),
            None => Ok(()),
        }
    }
}
