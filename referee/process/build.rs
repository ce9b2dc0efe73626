//! Runs a build under the same supervision as any program.

use std::{
    env,
    fs::{self, File},
    io::{self, Read, Seek},
    mem,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};

use super::{
    Job, Limits, Settings, Workspace,
    blame::Blame,
    files::{self, FileList},
    link::{Link, State, copy_name},
    sandbox,
    wire::{Activity, Breach, Ending},
};
use crate::support::text;

const LOG_BYTES: u64 = 48 << 10;
const MEMORY_MIB: u64 = 4096;
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// A wait for a core or a disk ends a build only at this many times its limit. One stuck in the kernel looks the same.
const MOST_SLOWDOWN: u32 = 50;

pub(crate) struct BuildJob<'a> {
    pub argv: &'a [String],
    pub env: &'a [(&'a str, &'a str)],
    pub folder: &'a Path,
    /// On its work and its sleep. Waiting for a core or a disk does not count.
    pub time_limit: Duration,
    pub sandboxed: bool,
    pub settings: &'a Settings,
}

pub(crate) struct Build {
    pub failure: Option<BuildFailure>,
    /// The start and the end of its stdout and stderr, not escaped.
    pub log: String,
    /// What counted towards the time limit.
    pub time: Duration,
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
        let (job, mut time) = (self.job(&folder), Duration::ZERO);
        let failure = match launch(&job, &folder, &log) {
            Ok(mut link) => {
                time = self.watch(&mut link)?;
                self.conclude(link, (job.workspace != Workspace::InPlace).then_some(&folder))?
            }
            Err(error) if Blame::of(&error) == Blame::Machine => return Err(error),
            Err(error) => Some(BuildFailure::CannotStart(error)),
        };
        let mut bytes = Vec::new();
        log.rewind().and_then(|()| log.read_to_end(&mut bytes)).context("cannot read a build's log")?;
        let mut log = String::from_utf8_lossy(&bytes).into_owned();
        if job.workspace == Workspace::TemporaryCopy {
            // So that it names the files as they lie once they are back.
            for parent in [env::temp_dir(), "/tmp".into()] {
                log = log.replace(&*parent.join(copy_name(&job)).to_string_lossy(), "");
            }
        }
        Ok(Build { failure, log, time })
    }

    fn job(&self, folder: &Path) -> Job {
        let mut job = Job {
            argv: self.argv.to_vec(),
            folder: Some(folder.to_owned()),
            env: self.env.iter().map(|&(name, value)| (name.into(), Some(value.into()))).collect(),
            workspace: if self.sandboxed { Workspace::Sandbox } else { Workspace::InPlace },
            limits: Limits { cpu: None, memory_mib: MEMORY_MIB },
            is_build: true,
            port: None,
            log_bytes: LOG_BYTES,
            settings: self.settings.clone(),
        };
        if job.runs_as_nobody() {
            job.workspace = Workspace::TemporaryCopy;
        }
        job
    }

    /// Waits until the build has ended or used its time, and gives that time.
    fn watch(&self, link: &mut Link) -> Result<Duration> {
        let (mut time, mut looked) = (Duration::ZERO, Instant::now());
        while link.ending.is_none()
            && link.breach.is_none()
            && link.state != State::Lost
            && time < self.time_limit
        {
            link.listen(LOOK_EVERY.min(self.time_limit - time))?;
            let (cpu, look) = (link.cpu, link.look()?);
            let waited = mem::replace(&mut looked, Instant::now()).elapsed();
            // One that has just ended is not asleep.
            let activity = if link.ending.is_some() { Activity::Runnable } else { look.activity };
            time += charge(waited, look.cpu.saturating_sub(cpu), activity);
        }
        Ok(time)
    }

    /// A build that has worked in a copy of a folder is brought back to that `original`.
    fn conclude(&self, mut link: Link, original: Option<&Path>) -> Result<Option<BuildFailure>> {
        // One that ends only as it is being stopped has had its time.
        let ending = link.ending;
        if ending == Some(Ending::Status(0)) {
            link.dismiss(Duration::ZERO);
            link.finish()?;
        } else {
            link.rule_out_machine().context("a build was spoiled")?;
        }
        Ok(Some(match (link.breach, ending) {
            (Some(breach), _) => BuildFailure::Breach(breach),
            _ if link.state == State::Lost => BuildFailure::SupervisorKilled,
            (None, None) => BuildFailure::TimeLimit(self.time_limit),
            (None, Some(Ending::Status(0))) => match original {
                Some(folder) if !bring_back(&link, folder)? => BuildFailure::LeftTooMuch,
                _ => return Ok(None),
            },
            (None, Some(ending)) => BuildFailure::Ended(ending),
        }))
    }
}

fn launch(job: &Job, folder: &Path, log: &File) -> Result<Link> {
    let files = match job.workspace {
        Workspace::InPlace => FileList::default(),
        _ => FileList::default().with(folder, |_, _| false)?,
    };
    Ok(Link::launch(job, Some(log), &files, &[folder.to_owned()])?.0)
}

/// How much of a wait an idle machine would have needed too, given the CPU that was `used` in it.
fn charge(waited: Duration, used: Duration, activity: Activity) -> Duration {
    // Any longer, and it was the referee that stood still.
    let seen = waited.min(2 * LOOK_EVERY);
    let is_asleep = matches!(activity, Activity::Asleep | Activity::Reading);
    used.min(waited).max(if is_asleep { seen } else { seen / MOST_SLOWDOWN })
}

/// Replaces what `folder` holds by the copy's files, and says whether those could be listed.
fn bring_back(link: &Link, folder: &Path) -> Result<bool> {
    let receive = || {
        let (is_listed, _) = link.channel().receive()?;
        if is_listed {
            // The folder itself stays: to remove it would take it from every sandbox that has a mount on it.
            fs::read_dir(folder)?.try_for_each(|old| files::remove_folder(&old?.path()))?;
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
            Some(why) => {
                bail!(sandbox::unusable(format!("the sandbox does not work here: a shell in it {why}")))
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_is_charged_for_work_and_sleep_and_hardly_for_waiting() {
        for (waited, used, activity, charged) in [
            (100, 0, Activity::Asleep, 100),
            (100, 100, Activity::Runnable, 100),
            (100, 400, Activity::Runnable, 100),
            (100, 7, Activity::Runnable, 7),
            (100, 0, Activity::OnDisk, 2),
            (60_000, 0, Activity::Asleep, 200),
        ] {
            let [waited, used] = [waited, used].map(Duration::from_millis);
            assert_eq!(
                charge(waited, used, activity).as_millis(),
                charged,
                "{activity:?}, {used:?} in {waited:?}"
            );
        }
    }
}
