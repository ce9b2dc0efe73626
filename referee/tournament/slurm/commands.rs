//! What is asked of Slurm, through its own commands.

use std::{
    ffi::OsString,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::support::{text, usage::Usage};

/// Slurm's own default for `MaxArraySize`.
const USUAL_ARRAY_LIMIT: usize = 1001;

fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.context(Usage::new(format!("cannot run Slurm's `{name}`")))?;
    let complaint = text::escape_lines(&String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{name} failed: {complaint}");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The most tasks that one job array may have.
pub(crate) fn array_limit() -> Result<usize> {
    Ok(limit_in(&output_of(Command::new("scontrol").args(["show", "config"]))?))
}

fn limit_in(config: &str) -> usize {
    let setting = |name: &str| {
        let after = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        after.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let size = setting("MaxArraySize").unwrap_or(USUAL_ARRAY_LIMIT);
    // Each task counts as a job, and other people need some too.
    let share_of_jobs = setting("MaxJobCount").map(|jobs| jobs.div_ceil(2));
    [setting("max_array_tasks"), share_of_jobs].into_iter().flatten().fold(size, usize::min)
}

/// Returns the job's id.
pub(crate) fn submit(arguments: &[OsString]) -> Result<String> {
    let answer = output_of(Command::new("sbatch").arg("--parsable").args(arguments))?;
    Ok(answer.trim().split(';').next().unwrap_or_default().to_owned())
}

/// Whether any task of the job with this name is waiting, running or still being cleared away.
pub(crate) fn is_queued(name: &str) -> Result<bool> {
    let mut squeue = Command::new("squeue");
    // The user's own filters would hide the job.
    for (variable, _) in
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_"))
    {
        squeue.env_remove(variable);
    }
    let listed =
        output_of(squeue.args(["--all", "--noheader", "--format=%i"]).arg(format!("--name={name}")))?;
    Ok(!listed.trim().is_empty())
}

pub(crate) fn cancel(name: &str) -> Result<()> {
    output_of(Command::new("scancel").arg(format!("--name={name}"))).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_the_clusters_limits_holds() {
        let size = "MaxArraySize            = 40000\nMaxJobCount             = 100000\n";
        assert_eq!(limit_in(size), 40_000);
        assert_eq!(
            limit_in(&format!("{size}SchedulerParameters = bf_continue,max_array_tasks=300,x=1\n")),
            300
        );
        assert_eq!(limit_in("MaxArraySize = 1001\nMaxJobCount = 500\n"), 250);
        assert_eq!(limit_in(""), USUAL_ARRAY_LIMIT);
    }
}
