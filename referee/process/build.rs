//! Builds a submission under the same supervision as a player.

use std::{
    fs,
    io::{Read, Seek},
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::{
    Ending,
    archive::{self, Parcel},
    link::{self, Link, State},
    sandbox::{self, Sandbox},
    wire::{Breach, Job, Limits, Place},
};

const LOG_BYTES: u64 = 48 << 10;
const MEMORY_MIB: u64 = 4096;
const LOST: &str = "lost its supervisor to a kill";

#[derive(Clone, Debug)]
pub(crate) struct Build {
    /// Why it failed, such as "exited with status 2"; none if it worked.
    pub failure: Option<String>,
    /// The start and the end of its stdout and stderr, not escaped.
    pub log: String,
}

/// Runs `argv` in `folder`, for at most `limit` by the wall clock, and leaves what it built there.
pub(crate) fn run_build(argv: &[String], folder: &Path, limit: Duration, sandboxed: bool) -> Result<Build> {
    let folder = folder.canonicalize().with_context(|| format!("cannot build in {}", folder.display()))?;
    let job = Job {
        argv: argv.to_vec(),
        folder: Some(folder.clone()),
        env: Vec::new(),
        place: if sandboxed { Place::Sandbox } else { Place::Original },
        limits: Limits {
            cpu: None,
            memory_mib: Some(MEMORY_MIB),
            tasks: sandboxed.then_some(sandbox::MOST_TASKS),
        },
        is_build: true,
        port_variable: None,
        log_bytes: LOG_BYTES,
        meter: link::chosen_meter()?,
    };
    let not_started = |why| Ok(Build { failure: Some(format!("cannot start: {why}")), log: String::new() });
    let source = match sandboxed.then(|| Parcel::of_folder(&folder, &[])).transpose() {
        Ok(source) => source,
        Err(why) => return not_started(why),
    };
    let mut log = tempfile::tempfile().context("cannot make a file for a build's log")?;
    let sandbox = sandboxed.then(|| Sandbox::for_build(&folder));
    let mut link = match Link::launch(&job, Some(&log), source.as_ref(), sandbox.as_ref())? {
        Ok((link, _)) => link,
        Err(why) => return not_started(why),
    };
    let mut failure = await_end(&mut link, limit)?;
    link.dismiss(Duration::ZERO);
    link.finish()?;
    if sandboxed && failure.is_none() {
        failure = if link.state == State::Lost { Some(LOST.to_owned()) } else { bring_back(&link, &folder)? };
    }
    let mut bytes = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut bytes)).context("cannot read a build's log")?;
    Ok(Build { failure, log: String::from_utf8_lossy(&bytes).into_owned() })
}

fn await_end(link: &mut Link, limit: Duration) -> Result<Option<String>> {
    let began = Instant::now();
    loop {
        return Ok(Some(match (link.breach, link.ending) {
            (Some(Breach::Tasks(count)), _) => format!("ran {count} processes and threads at once"),
            (Some(_), _) => format!("needed more than {MEMORY_MIB} MiB"),
            (None, Some(Ending::Status(0))) => return Ok(None),
            (None, Some(ending)) => ending.to_string(),
            _ if link.state == State::Lost => LOST.to_owned(),
            _ if began.elapsed() >= limit => {
                format!("was stopped at the time limit of {} s", limit.as_secs_f64())
            }
            _ => {
                link.listen(limit.saturating_sub(began.elapsed()))?;
                continue;
            }
        }));
    }
}

/// Replaces `folder` by the sandbox's copy, or says why that cannot be had.
fn bring_back(link: &Link, folder: &Path) -> Result<Option<String>> {
    if let (Some(why), _) = link.channel().receive::<Option<String>>()? {
        return Ok(Some(format!("left too much: {why}")));
    }
    archive::remove_folder(folder)
        .and_then(|()| fs::create_dir(folder))
        .and_then(|()| archive::unpack(link.channel(), Path::new("/"), folder))
        .with_context(|| format!("cannot bring a build back to {}", folder.display()))?;
    Ok(None)
}
