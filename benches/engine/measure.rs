//! Times other processes by the kernel's count.

use std::{
    io::Write,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};

pub(crate) struct Timed {
    pub stdout: String,
    /// User and system seconds, start-up included.
    pub cpu: f64,
    pub wall: f64,
}

/// The seconds of the children that have been waited for.
pub(crate) fn children_cpu() -> Result<f64> {
    let used = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((used.user_time() + used.system_time()).num_microseconds() as f64 / 1e6)
}

pub(crate) fn timed(command: &mut Command, input: &str) -> Result<Timed> {
    let (before, began) = (children_cpu()?, Instant::now());
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    child.stdin.take().context("no stdin")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", output.status);
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    Ok(Timed { stdout, cpu: children_cpu()? - before, wall: began.elapsed().as_secs_f64() })
}

/// The least, the median and the greatest.
pub(crate) fn spread(figures: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut figures: Vec<f64> = figures.into_iter().collect();
    figures.sort_by(f64::total_cmp);
    [0, figures.len() / 2, figures.len() - 1].map(|at| figures[at])
}
